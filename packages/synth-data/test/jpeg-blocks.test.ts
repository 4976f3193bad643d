import { expect, it } from "vitest";
import { addJpegBlocks } from "../src/variety/jpeg-blocks.ts";

it("loses faint detail to JPEG blocks, and keeps each block's mean", () => {
  const data = Uint8Array.from(
    { length: 16 * 8 },
    (_, at) => (at % 16 < 8 ? 100 : 160) + ((at + (at >> 4)) % 2 ? 1 : -1),
  );
  addJpegBlocks({ width: 16, height: 8, data }, 50);
  expect([...data]).toEqual([...data].map((_, at) => (at % 16 < 8 ? 100 : 160)));
});
