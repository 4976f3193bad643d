import { expect, test } from "vitest";
import { addMarks, recentFinding } from "../src/page/data/timeline-rows.ts";
import { placeBadges } from "../src/page/timeline/badges.ts";

const streak = (layer, action) => ({ layer, kind: "streak", action });
const marks = [
  streak(3, "alarm"),
  streak(4, "alarm"),
  streak(4, "continue"),
  streak(5, "alarm"),
  streak(5, "pause"),
  streak(9, "pause"),
];

test("marks join into stretches with each layer's gravest verdict, however they arrive", () => {
  const stretches = [
    { firstLayer: 3, lastLayer: 4, action: "alarm" },
    { firstLayer: 5, lastLayer: 5, action: "pause" },
    { firstLayer: 9, lastLayer: 9, action: "pause" },
  ];
  expect(addMarks({}, marks)).toEqual({ streak: stretches });
  expect(marks.reduce((lanes, mark) => addMarks(lanes, [mark]), {})).toEqual({ streak: stretches });
});

test("the newest finding that was acted on lingers for some layers", () => {
  const lanes = addMarks({}, [
    ...marks,
    { layer: 10, kind: "debris", action: "recoat" },
    { layer: 11, kind: "spatter", action: "continue" },
  ]);
  expect([11, 15, 16].map((layer) => recentFinding(lanes, layer, 5)?.kind)).toEqual([
    "debris",
    "debris",
    undefined,
  ]);
});

test("badges stand side by side, and a miss gets one among a thousand false alarms", () => {
  const span = { bottom: 0, top: 30_000 };
  const together = ["hit", "hit", "faint"].map((grade) => ({ grade, firstLayer: 9000 }));
  expect([...placeBadges(together, span).values()]).toEqual([1, 2, 3]);
  const crowd = Array.from({ length: 1000 }, (_, at) => ({
    grade: at === 777 ? "miss" : "false",
    firstLayer: 30 * at,
  }));
  const placed = placeBadges(crowd, span);
  expect([placed.has(crowd[777]), placed.size < 50]).toEqual([true, true]);
});
