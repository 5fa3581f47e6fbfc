import { Icon } from "../components/common/Icon";
import { OfflineStatus } from "../offline";
import { engineProgress, engineStatus } from "../rpc/client";
import { hasMapView, layout } from "../state/layout";
import { formatLink } from "../state/link";
import { explicitSettings, setting, updateSettings } from "../state/settings";
import { theme } from "../state/theme";
import { formatPercent } from "../utils/format";
import { FEATURES } from "./features";
import { PresentButton } from "./Presentation";
import { StageNav, ViewMenu } from "./StageNav";

export function Header() {
  const isEmbedded = setting.embed.value;
  return (
    <header class={isEmbedded ? "header embedded" : "header"}>
      <h1>
        <Icon name="logo" />
        <span>Boosting Lab</span>
      </h1>
      {layout.value !== "stacked" && <StageNav />}
      {hasMapView.value && <ViewMenu />}
      <div class="header-status">
        <EngineProgress />
        {!isEmbedded && engineStatus.value.state === "ready" && <OfflineStatus />}
      </div>
      {isEmbedded ? <FullLabLink /> : <Actions />}
    </header>
  );
}

function FullLabLink() {
  const settings = {
    ...explicitSettings.value,
    embed: undefined,
    hide: undefined,
    autoplay: undefined,
  };
  return (
    <a class="check full-lab-link" href={formatLink(settings)} target="_blank" rel="noopener">
      Full lab
      <span class="visually-hidden">, in a new tab</span>
      <span aria-hidden="true">↗</span>
    </a>
  );
}

function Actions() {
  const { dark } = theme.value;
  return (
    <div class="header-actions">
      <PresentButton />
      {FEATURES.map(({ Actions }, i) => Actions && <Actions key={i} />)}
      <button
        type="button"
        class="borderless"
        aria-label="Dark theme"
        title="Dark theme"
        aria-pressed={dark}
        onClick={() => updateSettings({ theme: dark ? "light" : "dark" })}
      >
        <Icon name="theme" />
      </button>
    </div>
  );
}

function EngineProgress() {
  const { stage, fraction } = engineProgress.value;
  if (engineStatus.value.state !== "loading" || !stage) return null;
  return (
    <label class="engine-progress">
      <progress value={fraction} />
      <span>
        {stage} {formatPercent(fraction, 0)}
      </span>
    </label>
  );
}
