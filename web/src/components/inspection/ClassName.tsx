/** A class's name, after its marker. */

import "./class-name.css";
import { getClassMarker } from "../../canvas/markers";
import { run } from "../../state/lab";

export function ClassName({ index }: { index: number }) {
  const classes = run.value?.header.classes ?? [];
  const { shape, fill } = getClassMarker(index, classes.length);
  return (
    <span class="class-name">
      <span class={`glyph glyph-${shape}`} style={{ background: fill }} />
      {classes[index]}
    </span>
  );
}
