/** A chapter's figure: a caption, and a button that sets up the live lab to match it. */

import { Icon } from "../../../components/common/Icon";
import { navigateToPreset, openExample } from "../../../state/ownWork";
import { setting } from "../../../state/settings";
import type { Key, PartialSettings } from "../../../utils/schema";
import { InlineControls, NewSampleButton, OpenPanelButton } from "../InlineControls";

interface Props {
  /** Unique within the chapter. */
  title: string;
  settings: PartialSettings;
  /** The settings that the caption asks the reader to change. `seed` is a New sample button. */
  controls?: Key[];
  /** The caption: what the lab shows, and what to do next. */
  children: string;
}

export function Figure({ title, settings, controls = [], children }: Props) {
  const chapter = setting.guide.value;
  const isOpen = openExample.value?.chapter === chapter && openExample.value.title === title;
  const showFigure = () => navigateToPreset({ ...settings, guide: chapter }, { chapter, title });
  return (
    <figure class="guide-figure" aria-current={isOpen}>
      <figcaption>
        <b>{title}.</b> {children}
      </figcaption>
      <div class="row">
        <button
          type="button"
          class="guide-show"
          aria-label={`Show this: ${title}`}
          onClick={showFigure}
        >
          <Icon name="play" />
          Show this
        </button>
        {isOpen && controls.includes("seed") && <NewSampleButton />}
        {isOpen && <OpenPanelButton panel={settings.panel ?? "curves"} />}
      </div>
      {isOpen && <InlineControls keys={controls.filter((key) => key !== "seed")} />}
    </figure>
  );
}
