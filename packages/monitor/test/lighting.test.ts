import { expect, test } from "vitest";
import { fitLighting, removeLighting } from "../src/segment/lighting.ts";

function draw(width, height, greyAt) {
  const data = new Uint8Array(width * height).map((_, at) =>
    Math.round(greyAt((at % width) / width, Math.floor(at / width) / height)),
  );
  return { width, height, data };
}

function normalise(image, width = image.width, height = image.height) {
  const into = new Float32Array(width * height);
  removeLighting(image, fitLighting(image), into, width);
  return into;
}

const lamp = (x, y) =>
  110 * Math.exp(0.3 * x - 0.15 * y - 0.6 * (x - 0.5) ** 2 + 0.2 * x * y - 0.4 * (y - 0.5) ** 2);

test.each([
  ["no part", () => false, 1],
  ["a bright part over the middle third of the bed", (x, y) => Math.hypot(x - 0.5, y - 0.5) < 0.33, 1.7],
  ["a bright part over a corner third", (x, y) => x < 0.58 && y < 0.58, 1.7],
  ["a dark part over the middle third", (x, y) => Math.hypot(x - 0.5, y - 0.5) < 0.33, 0.65],
  ["a chamber wall", (x) => x < 0.15, 0.2],
])("uneven light is removed with %s", (_, inPart, contrast) => {
  const image = draw(200, 160, (x, y) => lamp(x, y) * (inPart(x, y) ? contrast : 1));
  const errors = normalise(image)
    .filter((_value, at) => !inPart((at % 200) / 200, Math.floor(at / 200) / 160))
    .map(Math.abs);
  expect(Math.max(...errors)).toBeLessThan(0.04);
});

test.each([0.75, 0.96])("powder stays the level when rough metal covers %f of the bed's width", (share) => {
  const inPart = (x, y) => Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) < share / 2;
  const sparkle = (x, y) => 1 + 0.25 * Math.sin(9001 * x * y + 700 * x);
  const normalised = normalise(draw(300, 300, (x, y) => (inPart(x, y) ? 170 * sparkle(x, y) : 110)));
  expect(normalised[0]).toBeCloseTo(0, 2);
});

test("the padding mirrors the image", () => {
  const padded = normalise({ width: 3, height: 2, data: Uint8Array.of(10, 60, 200, 30, 90, 140) }, 5, 3);
  expect([padded[3], padded[4]]).toEqual([padded[2], padded[1]]);
  expect(padded.slice(10)).toEqual(padded.slice(5, 10));
});

test.each([0, 255])("one pixel of grey %i is its own lighting", (grey) => {
  const padded = normalise({ width: 1, height: 1, data: Uint8Array.of(grey) }, 16, 16);
  expect(Math.max(...padded.map(Math.abs))).toBeLessThan(1e-6);
});
