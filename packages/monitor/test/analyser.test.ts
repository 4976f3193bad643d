import { countPixels, splitSpans, SUPPORT } from "@bedtwin/scene";
import { describe, expect, test } from "vitest";
import { Analyser } from "../src/pipeline/analyser.ts";
import { UNPLANNED } from "../src/result.ts";
import { bedOf, draw, GREY, METAL, spansOf, thresholdSegmenter } from "./drawing.ts";
import { actions, block, build, frames, grid, lifted, plan, shortFeed } from "./drawn-build.ts";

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
    ["blurred", data.map((_, at) => 128 + 100 * Math.exp(-(((at % grid.width) - 75) ** 2) / 400))],
  ])("a frame that is %s", async (why, pixels) => {
    const reason = expect.stringContaining(why);
    expect(await analyse(pixels)).toMatchObject({
      judged: false,
      incidents: [{ kind: "unjudged" }],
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
    const areas = { areaMm2: near(100), correctedAreaMm2: near(100), referenceAreaMm2: near(100) };
    const distances = { centroidDistanceMm: near(10 / 3), outlineDeviationMm: near(10 / 3) };
    expect(parts).toEqual([{ id: 1, ...areas, ...distances, match }]);
  });

  test("the outline's deviation is that of its worst place, outwards or inwards", async () => {
    const worst = async (metal) => (await build().expose(metal, plan)).parts[0].outlineDeviationMm;
    expect(await worst([block, [90, 70, 12, 2]])).toBeCloseTo(4);
    expect(await worst([[60, 60, 30, 24]])).toBeCloseTo(2);
    expect(await worst([])).toBeNull();
  });

  test("the area's bias is learned from ten layers of parts, and then stays", async () => {
    const { expose } = build();
    await actions(12, () => expose([[90, 60, 30, 30]], [[90, 60, 30, 30, SUPPORT | 1]]));
    await actions(10, () => expose([[60, 60, 30, 33]], plan));
    await actions(12, () => expose([block], plan));
    const [part] = (await expose([block], plan)).parts;
    expect(part).toMatchObject({ areaMm2: near(100), correctedAreaMm2: near(100 / 1.1) });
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
    expect([result.action, ...(await actions(4, frame))]).toEqual(["alarm", ...Array(4).fill("continue")]);
  });

  test("a speck of stray metal is listed, and never alarms", async () => {
    const { expose } = build();
    const results = await frames(5, () => expose([block, [210, 150, 12, 4]], plan));
    expect(results.map((result) => [result.action, ...kinds(result)].join())).toEqual(
      Array(5).fill("continue,deviation"),
    );
  });

  test("metal where the model sees supports is no fault, though the reference omits them", async () => {
    const kindsWith = async (score) => {
      const supports = draw(new Float32Array(75 * 60), 75, [[49, 36, 10, 10, score]]);
      const segment = async (...frame) => ({ ...(await thresholdSegmenter.segment(...frame)), supports });
      const analyser = new Analyser({ name: "with supports", segment }, { grid, recoatDirection: "+x" });
      const bed = bedOf(grid, [block, [200, 150, 30, 30]]);
      return kinds(
        await analyser.analyse({ layer: 1, phase: "exposure", attempt: 1 }, bed, spansOf(grid, plan)),
      );
    };
    expect(await kindsWith(0.9)).toEqual([]);
    expect(await kindsWith(0.1)).toEqual(["deviation"]);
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
    expect((await frames(12, () => expose(metal, walls))).flatMap(kinds)).toEqual([]);
  });

  test("a wall may be dark for a few layers, but not for good", async () => {
    const { expose } = build();
    const wall = [20, 20, 5, 150];
    const seen = await actions(8, (layer) => expose(layer === 3 ? [wall] : [], [[...wall, 1]]));
    expect(seen).toEqual([...Array(7).fill("continue"), "alarm"]);
  });

  test("a steady offset and oversize are learned, but not reported away", async () => {
    const drifted = [[63, 58, 34, 34]];
    expect(kinds(await build().expose(drifted, plan))).toEqual(["deviation"]);
    const { expose } = build();
    await actions(10, () => expose([[61, 59, 32, 32]], plan));
    const result = await expose([[62, 58, 33, 34]], plan);
    expect(result).toMatchObject({ defects: [], parts: [{ areaMm2: near((33 * 34) / 9) }] });
    expect(kinds(await build().expose([[62, 58, 33, 34]], plan))).toEqual(["deviation"]);
  });

  test("a solid part is found to have moved, unless a dark patch is all that moved its centroid", async () => {
    expect((await build().expose([[63, 63, 30, 30]], plan)).reason).toBe("Part 1 has moved by 1.4 mm.");
    const { parts, defects } = await build().expose([[68, 60, 112, 30]], [[60, 60, 120, 30, 1]]);
    expect(parts[0].centroidDistanceMm).toBeCloseTo(4 / 3);
    expect(defects).toEqual([]);
  });

  test("a gap in a section is a deviation, unless the model is in doubt of it", async () => {
    const kindsWith = async (certainty) => {
      const segment = async (...frame) => ({
        ...(await thresholdSegmenter.segment(...frame)),
        certaintyIn: () => certainty,
      });
      const analyser = new Analyser({ name: "in doubt", segment }, { grid, recoatDirection: "+x" });
      const bed = bedOf(grid, [[60, 60, 20, 30]]);
      return kinds(
        await analyser.analyse({ layer: 1, phase: "exposure", attempt: 1 }, bed, spansOf(grid, plan)),
      );
    };
    expect(await kindsWith(0.99)).toEqual(["deviation"]);
    expect(await kindsWith(0.7)).toEqual([]);
  });

  test("a hole that the model fills is a deviation only if the exposure changed it", async () => {
    const [part, hole] = [
      [60, 60, 60, 60],
      [75, 75, 30, 30],
    ];
    const segment = async (...frame) => ({
      ...(await thresholdSegmenter.segment(...frame)),
      metal: spansOf(grid, frame[1] === "exposure" ? [[...part, 1]] : []),
    });
    const kindsWith = async (exposed) => {
      const analyser = new Analyser({ name: "fills holes", segment }, { grid, recoatDirection: "+x" });
      const reference = spansOf(grid, [
        [...part, 1],
        [...hole, 0],
      ]);
      await analyser.analyse({ layer: 1, phase: "recoat", attempt: 1 }, bedOf(grid, []), reference);
      const bed = bedOf(grid, exposed);
      return kinds(await analyser.analyse({ layer: 1, phase: "exposure", attempt: 1 }, bed, reference));
    };
    expect(await kindsWith([part])).toEqual(["deviation"]);
    expect(await kindsWith([part, [...hole, bedOf(grid, []).data[0]]])).toEqual([]);
  });

  test("a part that stays 0.7 mm off for two layers has crept, and one that does so once has not", async () => {
    const { expose } = build();
    const shifts = [0, 0, 0, 0, 2, 0, 0, 2, 2];
    const seen = await actions(shifts.length, (at) => expose([[60 + shifts[at], 60, 30, 30]], plan));
    expect(seen).toEqual([...Array(8).fill("continue"), "alarm"]);
  });

  test("a tube that slowly shrinks is found, though it stays within the tolerance", async () => {
    const tube = (inset) => {
      const [from, to, side] = [30 + inset, 174 - inset, 150 - 2 * inset];
      return [
        [from, from, side, 6],
        [from, to, side, 6],
        [from, from, 6, side],
        [to, from, 6, side],
      ];
    };
    const { expose } = build();
    const reference = tube(0).map((box) => [...box, 1]);
    const results = await frames(18, (at) => expose(tube(at < 12 ? 0 : 2), reference));
    expect(results.findIndex(({ action }) => action === "alarm")).toBe(16);
    expect(results[16].reason).toBe("Part 1 has shrunk by 0.7 mm at its rim.");
  });

  test("a part that has shrunk all round is found by its area", async () => {
    const result = await build().expose([[63, 63, 24, 24]], plan);
    expect(result.reason).toBe("Part 1 has 64% of its planned area.");
  });
});

describe("surface defects", () => {
  test("have a box, an area, a confidence and the parts that they touch", async () => {
    const { defects } = await build().recoat([[84, 72, 12, 12, GREY.debris]], [...plan, [200, 72, 9, 9, 2]]);
    const box = [
      [near(28), near(52)],
      [near(32), near(56)],
    ];
    expect(defects).toMatchObject([
      { kind: "debris", box, sizeMm: near(4), areaMm2: near(16), confidence: 0.96875, parts: [1] },
    ]);
    expect(defects[0].outline.map((ring) => ring.map(String).sort())).toEqual([
      ["28,52", "28,56", "32,52", "32,56"],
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

  test.each([
    ["+x", [40, 40], [100, 64]],
    ["-x", [0, 40], [64, 64]],
    ["+y", [40, 40], [64, 80]],
    ["-y", [40, 0], [64, 64]],
    ["x", [40, 40], [64, 64]],
  ])("a short feed runs on to the end of a stroke towards %s, if that is known", async (stroke, from, to) => {
    const { defects } = await build(stroke).recoat([[120, 48, 72, 72, GREY["short-feed"]]]);
    expect(defects).toMatchObject([{ kind: "short-feed", box: [from.map(near), to.map(near)] }]);
  });

  test("a streak over the end of the stroke is a short feed, if the model finds that possible", async () => {
    const kindsOf = async (stroke, left, shortScore) => {
      const segment = async (...frame) => {
        const seen = await thresholdSegmenter.segment(...frame);
        seen.defects[(3 * seen.cells.rows + 31) * seen.cells.columns + 70] = shortScore;
        return seen;
      };
      const analyser = new Analyser({ name: "in doubt", segment }, { grid, recoatDirection: stroke });
      const bed = bedOf(grid, [[left, 120, 300 - left, 12, GREY.streak]]);
      return kinds(await analyser.analyse({ layer: 1, phase: "recoat", attempt: 1 }, bed)).join();
    };
    expect(await kindsOf("+x", 180, 0.2)).toBe("short-feed");
    for (const other of [
      ["+x", 180, 0.05],
      ["+x", 90, 0.6],
      ["-x", 180, 0.6],
      ["x", 180, 0.6],
    ])
      expect(await kindsOf(...other)).toBe("streak");
  });

  test("a sure disturbance that is likely lifted metal is that on a part, and a lump elsewhere", async () => {
    const kindsAt = async (column) => {
      const segment = async (...frame) => {
        const seen = await thresholdSegmenter.segment(...frame);
        for (const [plane, score] of [
          [0, 0.6],
          [4, 0.92],
          [6, 0.98],
        ])
          seen.defects[(plane * 60 + 16) * 75 + column] = score;
        return seen;
      };
      const analyser = new Analyser({ name: "in doubt", segment }, { grid, recoatDirection: "+x" });
      return kinds(
        await analyser.analyse(
          { layer: 1, phase: "recoat", attempt: 1 },
          bedOf(grid, []),
          spansOf(grid, plan),
        ),
      );
    };
    expect([await kindsAt(16), await kindsAt(50)]).toEqual([["super-elevation"], ["debris"]]);
  });

  test("lifted metal is not reported again as debris in the next frame", async () => {
    const [onTip, elsewhere] = [60, 200].map((column) => [column, 60, 12, 8, GREY.debris]);
    const { recoat } = build();
    await recoat([lifted], plan);
    expect((await recoat([onTip, elsewhere], plan)).defects).toMatchObject([{ kind: "debris", parts: [] }]);
    expect((await recoat([onTip], plan)).defects).toMatchObject([{ kind: "debris", parts: [1] }]);
  });

  test("a part that shows inside a short feed is not lifted", async () => {
    expect(kinds(await build().recoat([shortFeed(280), lifted], plan))).toEqual(["short-feed"]);
  });

  test("the model is given the frame of the phase just before, and no other", async () => {
    const given = [];
    const segment = (image, phase, before) => {
      given.push(before ? before.data[0] : null);
      return thresholdSegmenter.segment(image, phase);
    };
    const analyser = new Analyser({ name: "watching", segment }, { grid, recoatDirection: "+x" });
    const moments = [
      "1 recoat",
      "1 exposure",
      "2 recoat",
      "3 recoat",
      "4 exposure",
      "5 exposure",
      "7 recoat",
    ];
    for (const [at, [layer, phase]] of moments.map((moment) => moment.split(" ")).entries())
      await analyser.analyse(
        { layer: Number(layer), phase, attempt: 1 },
        bedOf(grid, [[0, 0, 2, 2, 131 + at]]),
      );
    expect(given).toEqual([null, 131, 132, null, null, null, null]);
  });

  test("a ridge that shows under one lamp of two is found, and a dead lamp is left out", async () => {
    const [plain, marked] = [[], [[0, 120, 300, 4, GREY.streak]]].map((boxes) => bedOf(grid, boxes));
    const dead = { ...plain, data: plain.data.map(() => 3) };
    const look = (beds) =>
      new Analyser(thresholdSegmenter, { grid, recoatDirection: "+x" }).analyse(
        { layer: 1, phase: "recoat", attempt: 1 },
        beds,
      );
    expect(kinds(await look([plain, marked]))).toEqual(["streak"]);
    expect(kinds(await look([dead, marked]))).toEqual(["streak"]);
    expect(await look([dead, dead])).toMatchObject({ judged: false });
  });
});
