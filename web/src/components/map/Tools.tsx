/** The tools for changing and picking points. */

import type { ComponentChildren } from "preact";
import { drawMarker, getClassMarker } from "../../canvas/markers";
import { brushClass, selectedTool, type Tool } from "../../state/edits";
import { canRedo, canUndo, redo, setting, undo } from "../../state/settings";
import { Canvas } from "../common/Canvas";
import { Icon } from "../common/Icon";
import { IconButton } from "../common/IconButton";
import { isEditable } from "./strokes";

const TOOLS: [Tool, string, string][] = [
  ["add", "Add", "Tap to add a point"],
  ["paint", "Paint", "Drag to add many points"],
  ["move", "Move", "Drag a point"],
  ["erase", "Erase", "Drag over points to erase them"],
  ["pick", "Pick", "Tap a point or any position to inspect it"],
];
const CLASS_NAMES = ["A", "B", "C"];

interface Props {
  classCount: number;
  /** Further controls, which go before Undo and Redo. */
  children?: ComponentChildren;
}

export function Tools({ classCount, children }: Props) {
  const hasThirdClass = classCount > 2 || setting.data.value === "blank";
  const classes = CLASS_NAMES.slice(0, hasThirdClass ? 3 : classCount);
  if (classCount && brushClass.peek() >= classes.length) brushClass.value = 0;
  return (
    <div class="tools">
      {isEditable.value && (
        <fieldset aria-label="Tool">
          {TOOLS.map(([name, label, help]) => (
            <button
              key={name}
              type="button"
              class="borderless tool"
              title={help}
              aria-pressed={selectedTool.value === name}
              onClick={() => {
                selectedTool.value = name;
              }}
            >
              <Icon name={name} />
              {label}
            </button>
          ))}
        </fieldset>
      )}
      {isEditable.value && classes.length > 0 && (
        <fieldset aria-label="Class of new points">
          {classes.map((name, i) => (
            <button
              key={name}
              type="button"
              class="borderless brush"
              aria-label={`Class ${name}`}
              title={`Add points of class ${name}`}
              aria-pressed={brushClass.value === i}
              onClick={() => {
                brushClass.value = i;
                if (selectedTool.value !== "paint") selectedTool.value = "add";
              }}
            >
              <Canvas
                class="swatch"
                draw={({ ctx }) =>
                  drawMarker(ctx, getClassMarker(i, Math.max(classCount, i + 1)), 8, 8.5, 5)
                }
              />
              {name}
            </button>
          ))}
        </fieldset>
      )}
      {children}
      <fieldset class="tools-history" aria-label="History">
        <IconButton icon="undo" label="Undo" disabled={!canUndo.value} onClick={undo} />
        <IconButton icon="redo" label="Redo" disabled={!canRedo.value} onClick={redo} />
      </fieldset>
    </div>
  );
}
