import { expect, test } from "vitest";
import { decodeMessage } from "./serialization";

/** A block in the format of rpc/serialization.py. */
function encodeBlock(header: unknown, payload: number[] = []): ArrayBuffer {
  const bytes = [...new TextEncoder().encode(JSON.stringify(header))];
  while ((4 + bytes.length) % 8) bytes.push(32);
  return Uint8Array.of(bytes.length % 256, bytes.length >> 8, 0, 0, ...bytes, ...payload).buffer;
}

test("arrays are typed views of the block, at their offsets after the header", () => {
  const block = encodeBlock(
    { edges: { $array: ["uint16", 0, 2] }, nested: [{ $array: ["float64", 8, 1] }] },
    [1, 0, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xf8, 0x3f],
  );
  const { edges, nested } = decodeMessage<{ edges: Uint16Array; nested: Float64Array[] }>(block);
  expect(edges).toEqual(Uint16Array.of(1, 65535));
  expect(nested).toEqual([Float64Array.of(1.5)]);
  expect(edges.buffer).toBe(block);
});

test("an empty array can end the block", () => {
  expect(decodeMessage(encodeBlock({ $array: ["int32", 0, 0] }))).toEqual(new Int32Array());
});

test("JSON values are unchanged, including a user's column named $array", () => {
  const message = { label: "x₁".repeat(100), score: null, counts: { $array: 3 } };
  expect(decodeMessage(encodeBlock(message))).toEqual(message);
});
