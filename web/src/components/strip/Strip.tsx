/** Every round's tree, drawn alone. Only the cards in view exist. */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ScoreRaster } from "../../canvas/score-raster";
import { drawThumbnail } from "../../canvas/tree-picture";
import { getScoreName, hasLogLink, type Run } from "../../rpc/run";
import { hoveredRound, round, run } from "../../state/lab";
import { setting, updateSettings } from "../../state/settings";
import { formatNumber } from "../../utils/format";
import { Canvas } from "../common/Canvas";
import { memo } from "../common/memo";
import { getRoundUnit } from "../describe";

/** The width of a card and its margin, in CSS pixels. */
const CARD_PITCH_PX = 100;
const raster = new ScoreRaster();

export function Strip() {
  const scroller = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const scrollOffset = useRef(0);
  const [, forceRender] = useState({});
  const current = run.value;
  const cardCount = current?.lastReceivedRound ?? 0;
  const selectedIndex = Math.min(setting.alone.value, cardCount);
  const anchorIndex = Math.max(1, selectedIndex || round.value);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  // The current tree comes in at the right. A selected one only has to stay in view.
  // Computed before the cards are, so that a change of round renders them once.
  useMemo(() => {
    const rightAlignedOffset = Math.max(0, anchorIndex * CARD_PITCH_PX - width);
    const nearestOffset = Math.max(
      rightAlignedOffset,
      Math.min(scrollOffset.current, (anchorIndex - 1) * CARD_PITCH_PX),
    );
    scrollOffset.current = selectedIndex ? nearestOffset : rightAlignedOffset;
  }, [anchorIndex, width]);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    element.scrollLeft = scrollOffset.current;
    if (element.contains(document.activeElement)) {
      element.querySelector<HTMLElement>("[tabindex='0']")?.focus({ preventScroll: true });
    }
  }, [anchorIndex, width]);

  const firstIndex = Math.floor(scrollOffset.current / CARD_PITCH_PX) + 1;
  const visibleIndices = Array.from(
    { length: width && Math.ceil(width / CARD_PITCH_PX) + 1 },
    (_, i) => firstIndex + i,
  );
  const cardIndices = [...new Set([...visibleIndices, anchorIndex])]
    .filter((i) => i <= cardCount)
    .sort((a, b) => a - b);

  function onKeyDown(event: KeyboardEvent) {
    const delta = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!delta || !selectedIndex) return;
    event.preventDefault();
    updateSettings({ alone: Math.max(1, Math.min(selectedIndex + delta, cardCount)) });
  }

  return (
    <section class="strip" aria-label="Each tree alone" onKeyDown={onKeyDown}>
      <div
        ref={scroller}
        class="strip-scroller"
        onPointerLeave={() => {
          hoveredRound.value = 0;
        }}
        onScroll={({ currentTarget: { scrollLeft } }) => {
          if (Math.abs(scrollLeft - scrollOffset.current) < 1) return;
          scrollOffset.current = scrollLeft;
          forceRender({});
        }}
      >
        <div class="strip-track" style={{ width: `${cardCount * CARD_PITCH_PX}px` }}>
          {current &&
            cardIndices.map((i) => (
              <Card
                // Recycle cards as they scroll out of view, since creating a canvas is slow.
                key={visibleIndices.includes(i) ? i % visibleIndices.length : "out of view"}
                run={current}
                index={i}
                playState={i === round.value ? "current" : i > round.value ? "unplayed" : "played"}
                selected={i === selectedIndex}
                focusable={i === anchorIndex}
              />
            ))}
        </div>
      </div>
    </section>
  );
}

interface CardProps {
  run: Run;
  index: number;
  playState: "played" | "current" | "unplayed";
  selected: boolean;
  focusable: boolean;
}

const Card = memo(({ run, index, playState, selected, focusable }: CardProps) => {
  const { alpha, error, rootFeature: root = -1 } = run.rounds[index];
  const feature = run.header.features[root];
  return (
    <button
      type="button"
      class={`card ${playState}`}
      style={{ left: `${(index - 1) * CARD_PITCH_PX}px` }}
      tabIndex={focusable ? 0 : -1}
      title={hasLogLink(run) ? `A step in ${getScoreName(run)}` : undefined}
      aria-pressed={selected}
      onClick={() => {
        hoveredRound.value = 0;
        updateSettings({ alone: selected ? undefined : index });
      }}
      // On movement only: a card that slides under a resting pointer has not been pointed at.
      onPointerMove={({ pointerType, movementX, movementY }) => {
        if (pointerType === "mouse" && (movementX || movementY || !hoveredRound.value))
          hoveredRound.value = index;
      }}
    >
      <span class="card-name">
        {getRoundUnit(run)} {index}
      </span>
      <CardThumbnail
        run={run}
        header={run.header}
        index={index}
        captionCount={Number(Boolean(feature)) + Number(alpha !== undefined)}
      />
      {feature && (
        <span class="card-feature" title={`First split: ${feature}`}>
          {feature}
        </span>
      )}
      {alpha !== undefined && (
        <span class="card-figures">
          <span title="Its vote, alpha">
            α {alpha < 100 ? alpha.toFixed(2) : formatNumber(alpha)}
          </span>{" "}
          <span title="Its weighted error">e {error?.toFixed(2)}</span>
        </span>
      )}
    </button>
  );
});

const CardThumbnail = memo(
  ({
    run,
    index,
    captionCount,
  }: {
    run: Run;
    header: Run["header"];
    index: number;
    captionCount: number;
  }) => (
    <Canvas
      class="card-thumbnail"
      fixedSize={{ width: 84, height: 84 - 15 * captionCount }}
      draw={(surface) => drawThumbnail(surface, run, index, index, raster)}
    />
  ),
  // More rounds arriving does not change this one.
  ["run"],
);
