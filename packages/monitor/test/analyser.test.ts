import { countPixels, splitSpans, SUPPORT } from "@bedtwin/scene";
import { describe, expect, test } from "vitest";
import { Analyser } from "../src/analysis/analyser.ts";
import { UNPLANNED } from "../src/result.ts";
import { bedOf, GREY, METAL, spansOf, thresholdSegmenter } from "./drawing.ts";

/** 100 by 80 mm. */
const grid = { width: 300, height: 240, mmPerPx: 1 / 3 };
const block = [60, 60, 30, 30];
const plan = [[...block, 1]];

/** A build whose layers are drawn by the test, one call a frame. */
function build(recoatDirection = "+x") {
  const analyser = new Analyser(thresholdSegmenter, { grid, recoatDirection });
  let [layer, attempt] = [0, 1];
  const look = (phase, boxes, reference) =>
    analyser.analyse({ layer, phase, attempt }, bedOf(grid, boxes), reference && spansOf(grid, reference));
  const next = (phase) => (boxes, reference) => {
    [layer, attempt] = [layer + 1, 1];
    return look(phase, boxes, reference);
  };
  const again = (boxes) => {
    attempt++;
    return look("recoat", boxes);
  };
  return { expose: next("exposure"), recoat: next("recoat"), again };
}

async function actions(count, frame) {
  const results = [];
  for (let index = 0; index < count; index++) results.push((await frame(index)).action);
  return results;
}

const kinds = (result) => result.defects.map((defect) => defect.kind);
const near = (value) => expect.closeTo(value, 6);

describe("cannot judge", () => {
  const analyse = (data) =>
    new Analyser(thresholdSegmenter, { grid, recoatDirection: "+x" }).analyse(
      { layer: 1, phase: "exposure", attempt: 1 },
      { ...grid, data },
      spansOf(grid, plan),
    );
  const { data } = bedOf(grid, [block]);

  test.each([
    ["too dark", data.map((grey) => grey / 10)],
    ["overexposed", data.map((grey) => Math.min(255, grey * 2))],
    ["blank", data.map(() => 128)],
  ])("a frame that is %s", async (why, pixels) => {
    const reason = expect.stringContaining(why);
    expect(await analyse(pixels)).toMatchObject({
      judged: false,
      action: "alarm",
      reason,
      parts: [],
      defects: [],
    });
  });

  test("does not apply to a part drawn without noise", async () => {
    const result = await analyse(data.map((grey) => (grey === METAL ? METAL : 128)));
    expect(result).toMatchObject({ judged: true, action: "continue", parts: [{ match: 1 }] });
  });
});

describe("metrics", () => {
  test("are those of a known shift", async () => {
    const { parts } = await build().expose([[66, 68, 30, 30]], plan);
    const match = near(1 - (2 * (900 - 24 * 22)) / 900);
    expect(parts).toEqual([
      { id: 1, areaMm2: near(100), referenceAreaMm2: near(100), centroidDistanceMm: near(10 / 3), match },
    ]);
  });

  test("a part with no metal keeps its row", async () => {
    const result = await build().expose([], plan);
    expect(result.parts).toMatchObject([{ id: 1, areaMm2: 0, centroidDistanceMm: null, match: 0 }]);
    expect(result.defects).toMatchObject([{ kind: "deviation", parts: [1] }]);
  });

  test("are the same for a recoater along y", async () => {
    const metal = [
      [62, 60, 40, 20],
      [150, 30, 9, 50],
    ];
    expect(await build("-y").expose(metal, plan)).toEqual(await build().expose(metal, plan));
  });
});

describe("whose metal it is", () => {
  test("a part is followed as it drifts clear of its reference and changes shape", async () => {
    const { expose } = build();
    for (let step = 0; step < 6; step++) await expose([[60 + 20 * step, 60, 30, 30]], plan);
    const { parts } = await expose([[180, 60, 60, 6]], plan);
    expect(parts).toMatchObject([{ areaMm2: near(40), centroidDistanceMm: near(Math.hypot(135, 12) / 3) }]);
  });

  test("on a single frame, a jumped part is known by its shape", async () => {
    const other = [10, 200, 60, 6];
    const result = await build().expose([[200, 60, 30, 30], other], plan);
    expect(result.parts).toMatchObject([
      { areaMm2: near(100), centroidDistanceMm: near(140 / 3), match: -1 },
    ]);
    expect(splitSpans(result.observed).get(UNPLANNED)).toEqual(spansOf(grid, [[...other, UNPLANNED]]));
  });

  test("metal that joins two parts is divided midway", async () => {
    const { observed } = await build().expose([[60, 60, 80, 30]], [...plan, [110, 60, 30, 30, 2]]);
    expect(observed).toEqual(
      spansOf(grid, [
        [60, 60, 40, 30, 1],
        [100, 60, 40, 30, 2],
      ]),
    );
  });

  test("stray metal is a deviation and no part, and never pauses", async () => {
    const { expose } = build();
    const frame = () => expose([block, [210, 150, 30, 30]], plan);
    const result = await frame();
    expect(result.parts).toMatchObject([{ id: 1, match: 1 }]);
    const box = [
      [near(70), near(20)],
      [near(80), near(30)],
    ];
    expect(result.defects).toMatchObject([{ kind: "deviation", parts: [], box, areaMm2: near(100) }]);
    expect(new Set(await actions(5, frame))).toEqual(new Set(["alarm"]));
  });

  test("metal on planned supports is neither part nor fault", async () => {
    const result = await build().expose([[60, 60, 61, 30]], [...plan, [90, 60, 30, 30, SUPPORT | 1]]);
    expect(result).toMatchObject({ action: "continue", parts: [{ match: 1 }] });
    expect(countPixels(result.observed)).toBe(900);
  });
});

describe("deviation", () => {
  test("thin walls, pins and glints a pixel or two off raise nothing", async () => {
    const walls = [
      [20, 20, 2, 150, 1],
      [40, 20, 200, 1, 2],
      [100, 100, 2, 2, 3],
      [150, 100, 1, 1, 4],
    ];
    const metal = [
      [22, 21, 3, 150],
      [102, 101, 4, 4],
      [250, 200, 3, 3],
    ];
    const { expose } = build();
    expect(new Set(await actions(8, () => expose(metal, walls)))).toEqual(new Set(["continue"]));
  });

  test("a wall may be dark for a few layers, but not for good", async () => {
    const { expose } = build();
    const wall = [20, 20, 5, 150];
    const seen = await actions(8, (layer) => expose(layer === 3 ? [wall] : [], [[...wall, 1]]));
    expect(seen).toEqual([...Array(7).fill("continue"), "alarm"]);
  });

  test("a steady offset and oversize are learned, but not reported away", async () => {
    const drifted = [[63, 58, 34, 34]];
    expect((await build().expose(drifted, plan)).action).toBe("alarm");
    const { expose } = build();
    await actions(10, () => expose([[61, 59, 32, 32]], plan));
    const result = await expose([[62, 58, 33, 34]], plan);
    expect(result).toMatchObject({ action: "continue", parts: [{ areaMm2: near((33 * 34) / 9) }] });
    expect((await build().expose([[62, 58, 33, 34]], plan)).action).toBe("alarm");
  });

  test("a solid part is found to have moved, unless a dark patch is all that moved its centroid", async () => {
    expect((await build().expose([[63, 63, 30, 30]], plan)).reason).toBe("Part 1 has moved by 1.4 mm.");
    const { parts, action } = await build().expose([[68, 60, 112, 30]], [[60, 60, 120, 30, 1]]);
    expect(parts[0].centroidDistanceMm).toBeCloseTo(4 / 3);
    expect(action).toBe("continue");
  });

  test("a part that has shrunk all round is found by its area", async () => {
    const result = await build().expose([[63, 63, 24, 24]], plan);
    expect(result.reason).toBe("Part 1 has 64% of its planned area.");
  });

  test("a slight one only alarms, and a gross one pauses once", async () => {
    const { expose } = build();
    await actions(10, () => expose([block], plan));
    expect(new Set(await actions(5, () => expose([[66, 60, 30, 30]], plan)))).toEqual(new Set(["alarm"]));
    const torn = await actions(5, () => expose([[60, 60, 10, 30]], plan));
    expect(torn).toEqual(["alarm", "alarm", "pause", "alarm", "alarm"]);
  });
});

describe("surface defects", () => {
  const lifted = [60, 60, 12, 8, GREY["super-elevation"]];
  const shortFeed = (columns) => [300 - columns, 0, columns, 240, GREY["short-feed"]];
  const streak = (row) => [100, row, 200, 4, GREY.streak];

  test("have a box, an area, a confidence and the parts that they touch", async () => {
    const { defects } = await build().recoat([[84, 72, 12, 12, GREY.debris]], [...plan, [200, 72, 9, 9, 2]]);
    const box = [
      [near(28), near(52)],
      [near(32), near(56)],
    ];
    expect(defects).toMatchObject([
      { kind: "debris", box, areaMm2: near(16), confidence: 0.9375, parts: [1] },
    ]);
  });

  test("a broken streak is one streak, and a short scratch is none", async () => {
    const pieces = [
      [0, 120, 48, 4],
      [200, 124, 48, 4],
      [100, 20, 24, 4],
    ];
    const { defects } = await build().recoat(pieces.map((piece) => [...piece, GREY.streak]));
    expect(defects).toMatchObject([
      {
        kind: "streak",
        box: [
          [0, near(112 / 3)],
          [near(248 / 3), near(40)],
        ],
      },
    ]);
  });

  test("a streak lies along the stroke", async () => {
    const mark = [[120, 0, 4, 240, GREY.streak]];
    expect((await build("+y").recoat(mark)).defects).toMatchObject([
      {
        box: [
          [near(40), 0],
          [near(124 / 3), near(80)],
        ],
      },
    ]);
    expect((await build("+x").recoat(mark)).defects).toEqual([]);
  });

  test("super-elevation needs a part, when parts are known", async () => {
    expect(kinds(await build().recoat([lifted]))).toEqual(["super-elevation"]);
    expect(kinds(await build().recoat([lifted], [[200, 200, 9, 9, 1]]))).toEqual([]);
    const { expose, recoat } = build();
    await expose([block], plan);
    expect((await recoat([lifted], [])).defects).toMatchObject([{ kind: "super-elevation", parts: [1] }]);
  });

  test("a part that shows inside a short feed is not lifted", async () => {
    expect(kinds(await build().recoat([shortFeed(280), lifted], plan))).toEqual(["short-feed"]);
  });

  test("a short feed is recoated twice and pauses, and pauses again only when worse", async () => {
    const { recoat, again } = build();
    const layer = (columns) => actions(3, (attempt) => (attempt ? again : recoat)([shortFeed(columns)]));
    expect(await layer(60)).toEqual(["recoat", "recoat", "pause"]);
    expect(await layer(64)).toEqual(["recoat", "recoat", "alarm"]);
    expect(await layer(120)).toEqual(["recoat", "recoat", "pause"]);
  });

  test("debris that will not move is not recoated for ever", async () => {
    const { recoat, again } = build();
    const debris = [200, 100, 8, 8, GREY.debris];
    expect(await actions(3, (attempt) => (attempt ? again : recoat)([debris]))).toEqual([
      "recoat",
      "recoat",
      "alarm",
    ]);
    expect(await recoat([debris])).toMatchObject({ action: "alarm", defects: [{ kind: "debris" }] });
    expect((await recoat([debris, [20, 20, 8, 8, GREY.debris]])).action).toBe("recoat");
  });

  test("nothing asks for a recoat once the layer is melted", async () => {
    expect((await build().expose([shortFeed(60), [20, 20, 8, 8, GREY.debris]])).action).toBe("alarm");
  });

  test("lifted metal pauses when it lasts, and again when the blade hits it", async () => {
    const { recoat } = build();
    expect(await actions(5, () => recoat([lifted], plan))).toEqual([
      "alarm",
      "alarm",
      "pause",
      "alarm",
      "alarm",
    ]);
    expect((await recoat([lifted, streak(200)], plan)).action).toBe("alarm");
    expect(await actions(2, () => recoat([lifted, streak(200), streak(64)], plan))).toEqual([
      "pause",
      "alarm",
    ]);
    expect((await recoat([lifted, streak(64), [20, 0, 8, 240, GREY.hopping]], plan)).action).toBe("pause");
  });

  test("lifted metal pauses at once with a new jolt, but not when it wanders", async () => {
    const { recoat } = build();
    const wandering = await actions(4, (layer) => recoat([[60 * layer, 200, 8, 8, GREY["super-elevation"]]]));
    expect(new Set(wandering)).toEqual(new Set(["alarm"]));
    const result = await recoat([lifted, [120, 0, 8, 240, GREY.hopping]]);
    expect(result).toMatchObject({
      action: "pause",
      reason: expect.stringContaining("the blade has hit it"),
    });
  });
});
