import { expect, it } from "vitest";
import { scoreFindings } from "../src/score/score.ts";

const looks = Array.from({ length: 100 }, (_, at) => ({ layer: at + 1, judged: true }));
const scoreOf = (truth, findings) => scoreFindings(truth, findings, looks);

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
  box: square(101, 101),
  ...more,
});

it("times a catch from the event's first layer", () => {
  const score = scoreOf([event("debris", 10, 14)], [finding("debris", 12), finding("debris", 13)]);
  expect(score).toMatchObject({ events: [{ caughtLayer: 12, delayLayers: 2 }], missed: 0, falseFindings: 0 });
});

it("does not count a camera's fault as missed, nor as what a false finding lies on", () => {
  expect(scoreOf([event("lost-focus", 10, 14)], [finding("debris", 12)])).toMatchObject({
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
  ["drawn round the whole bed", finding("debris", 12, { box: square(0, 0, 250) }), 0],
  ["of another kind", finding("spatter", 12), 1],
])("counts a finding that is %s as false, and the event as missed", (_, wrong, misnamedFindings) => {
  expect(scoreOf([event("debris", 10, 14)], [wrong])).toMatchObject({
    events: [{ caughtLayer: null, delayLayers: null }],
    missed: 1,
    falseFindings: 1,
    misnamedFindings,
  });
});

it("counts false findings one by one, and as runs of one kind", () => {
  const findings = [finding("streak", 4), ...[4, 4, 5, 7].map((layer) => finding("debris", layer))];
  expect(scoreOf([], findings)).toMatchObject({ falseFindings: 5, falseRuns: 3 });
});

it("does not blame the monitor for what the camera could not see", () => {
  expect(scoreOf([event("streak", 3, 9, { firstVisibleLayer: null })], []).missed).toBe(0);
});

it("counts only true, raised warnings before a collision", () => {
  const truth = [event("warp", 20, 60, { part: 1 }), event("collision", 50, 50, { part: 1 })];
  const warningOf = (...findings) => scoreOf(truth, findings).collisions[0].warningLayers;
  expect(warningOf(finding("super-elevation", 42), finding("deviation", 45))).toBe(8);
  expect(warningOf(finding("super-elevation", 5))).toBeNull();
  expect(warningOf(finding("super-elevation", 42, { action: "continue" }))).toBeNull();
  expect(warningOf(finding("super-elevation", 42, { box: square(10, 10) }))).toBeNull();
  expect(warningOf(finding("super-elevation", 50))).toBeNull();
});

it("scores each layer, and gives silence no recall", () => {
  const truth = [event("streak", 8, 13, { firstVisibleLayer: 10 })];
  const findings = [9, 10, 11, 12, 50].map((layer) => finding("streak", layer));
  expect(scoreOf(truth, [...findings, finding("debris", 13)]).layers).toEqual({
    layers: 100,
    faulty: 4,
    faint: 2,
    wrong: [13, 50],
    accuracy: 0.98,
    recall: 3 / 4,
    precision: 4 / 6,
  });
  expect(scoreOf(truth, []).layers).toMatchObject({ accuracy: 0.96, recall: 0, precision: null });
});

it("counts an unjudged layer as wrong, unless the camera really failed", () => {
  const blind = looks.map(({ layer }) => ({ layer, judged: layer % 50 > 0 }));
  expect(scoreFindings([event("lost-focus", 50, 50)], [], blind).layers.wrong).toEqual([100]);
});
