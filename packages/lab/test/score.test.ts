import { expect, it } from "vitest";
import { scoreFindings } from "../src/run/score.ts";

const square = (x, y, size = 4) => [
  [x, y],
  [x + size, y + size],
];
const event = (kind, firstLayer, lastLayer, more) => ({
  kind,
  firstLayer,
  lastLayer,
  firstVisibleLayer: firstLayer,
  part: null,
  box: square(100, 100),
  ...more,
});
const finding = (kind, layer, more) => ({
  kind,
  layer,
  action: "alarm",
  parts: [],
  box: square(101, 101),
  ...more,
});

it("times a catch from the event's first layer", () => {
  const score = scoreFindings([event("debris", 10, 14)], [finding("debris", 12), finding("debris", 13)]);
  expect(score).toMatchObject({ events: [{ caughtLayer: 12, delayLayers: 2 }], missed: 0, falseFindings: 0 });
});

it("does not count a camera's fault as missed, nor as what a false finding lies on", () => {
  expect(scoreFindings([event("lost-focus", 10, 14)], [finding("debris", 12)])).toMatchObject({
    events: [{ ofCamera: true }],
    missed: 0,
    falseFindings: 1,
    misnamedFindings: 0,
  });
});

it.each([
  ["too early", finding("debris", 9), 0],
  ["too late", finding("debris", 15), 0],
  ["to one side", finding("debris", 12, { box: square(107, 100) }), 0],
  ["behind", finding("debris", 12, { box: square(100, 107) }), 0],
  ["of another kind", finding("spatter", 12), 1],
])("counts a finding that is %s as false, and the event as missed", (_, wrong, misnamedFindings) => {
  expect(scoreFindings([event("debris", 10, 14)], [wrong])).toMatchObject({
    events: [{ caughtLayer: null, delayLayers: null }],
    missed: 1,
    falseFindings: 1,
    misnamedFindings,
  });
});

it("does not blame the monitor for what the camera could not see", () => {
  expect(scoreFindings([event("streak", 3, 9, { firstVisibleLayer: null })], []).missed).toBe(0);
});

it("counts only true, raised warnings before a collision", () => {
  const truth = [event("warp", 20, 60, { part: 1 }), event("collision", 50, 50, { part: 1 })];
  const warningOf = (...findings) => scoreFindings(truth, findings).collisions[0].warningLayers;
  expect(warningOf(finding("super-elevation", 42), finding("deviation", 45))).toBe(8);
  expect(warningOf(finding("super-elevation", 5))).toBeNull();
  expect(warningOf(finding("super-elevation", 42, { action: "continue" }))).toBeNull();
  expect(warningOf(finding("super-elevation", 42, { box: square(10, 10) }))).toBeNull();
  expect(warningOf(finding("super-elevation", 50))).toBeNull();
});
