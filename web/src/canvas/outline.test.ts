import { expect, test } from "vitest";
import { BoundaryOutline } from "./outline";

/** Takes rows of class digits, and returns rows with "#" on the boundary. */
function traceBoundary(rows: string[]): string[] {
  const width = rows[0].length;
  const outline = new BoundaryOutline(width);
  rows.forEach((row, y) => {
    [...row].map(Number).forEach((classIndex, x) => {
      if (classIndex !== outline.classes[x]) outline.setClass(x, classIndex);
    });
    outline.endRow(y);
  });
  const pixels = new Uint32Array(width * rows.length);
  outline.paint(pixels, 1, 1);
  const text = Array.from(pixels, (pixel) => (pixel ? "#" : ".")).join("");
  return rows.map((_, y) => text.slice(y * width, (y + 1) * width));
}

test("a single class has no boundary, even at the image's edges", () => {
  expect(traceBoundary(["111", "111"])).toEqual(["...", "..."]);
});

test("a vertical boundary reaches the last row", () => {
  expect(traceBoundary(["0022", "0022", "0022"])).toEqual([".##.", ".##.", ".##."]);
});

test("a boundary follows a corner and ends with its region", () => {
  const classes = ["11100", "11100", "11100", "00000", "00000"];
  expect(traceBoundary(classes)).toEqual(["..##.", "..##.", "####.", "####.", "....."]);
});
