import fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import { encodeFramePng, encodeIdPng, toSpans } from "../src/index.ts";

/** libpng checks every CRC and the stream's checksum. */
async function decode(png: Uint8Array): Promise<number[]> {
  const { depth, channels } = await sharp(png).metadata();
  expect(channels).toBe(1);
  const image = sharp(png, { failOn: "warning" }).toColourspace(depth === "ushort" ? "grey16" : "b-w");
  const bytes = new Uint8Array(await image.raw({ depth }).toBuffer());
  return [...(depth === "ushort" ? new Uint16Array(bytes.buffer) : bytes)];
}

/** Rows of runs. */
function images(largest: number) {
  const run = fc.tuple(
    fc.oneof(fc.constant(0), fc.integer({ min: 0, max: largest })),
    fc.integer({ min: 1, max: 600 }),
  );
  return fc
    .tuple(fc.integer({ min: 1, max: 700 }), fc.integer({ min: 1, max: 5 }), fc.array(run, { minLength: 1 }))
    .map(([width, height, runs]) => {
      const cycle = runs.flatMap(([value, length]) => Array<number>(length).fill(value));
      return {
        width,
        height,
        values: Array.from({ length: width * height }, (_, at) => cycle[at % cycle.length]),
      };
    });
}

test.each([255, 0xffff])("ids up to %i come back exactly, over any background", async (largest) => {
  await fc.assert(
    fc.asyncProperty(
      images(largest),
      fc.constantFrom(0, 0x8000),
      async ({ width, height, values }, background) => {
        const png = await encodeIdPng(toSpans(Uint16Array.from(values), width), width, height, background);
        expect(await decode(png)).toEqual(values.map((value) => value || background));
      },
    ),
    { seed: 1, numRuns: 15 },
  );
});

test("a frame comes back exactly, whatever its width", async () => {
  await fc.assert(
    fc.asyncProperty(images(255), async ({ width, height, values }) => {
      expect(await decode(encodeFramePng({ width, height, data: Uint8Array.from(values) }))).toEqual(values);
    }),
    { seed: 1, numRuns: 15 },
  );
});

test("masks that are encoded at once, or again, each keep their own pixels", async () => {
  const masks = [1, 2, 300, 1, 2].map((id) => [0, id, id, 0]);
  const pngs = await Promise.all(masks.map((mask) => encodeIdPng(toSpans(Uint16Array.from(mask), 2), 2, 2)));
  expect(await Promise.all(pngs.map(decode))).toEqual(masks);
});
