import { describe, expect, test } from "vitest";
import { loadPolicy } from "../src/decide/policy/load.ts";
import { policySchema } from "../src/decide/policy/policy.ts";
import { Analyser } from "../src/pipeline/analyser.ts";
import { bedOf, GREY, spansOf, thresholdSegmenter } from "./drawing.ts";
import { actions, block, build, frames, grid, lifted, plan, shortFeed, streak } from "./drawn-build.ts";

const words = (list) => list.join(" ");

describe("incidents", () => {
  test("one streak is one alarm, though every frame lists it and it fades now and then", async () => {
    const { recoat } = build();
    const results = await frames(30, (at) => recoat(at >= 10 && at < 15 ? [] : [streak(120)], plan));
    expect(results.filter(({ action }) => action !== "continue")).toEqual([results[0]]);
    expect(results.flatMap(({ notify }) => notify)).toMatchObject([{ id: 1 }]);
    expect(results.flatMap(({ defects }) => defects)).toHaveLength(25);
    expect(results[29]).toMatchObject({
      reason: expect.stringContaining("already reported"),
      suggestion: expect.stringContaining("blade"),
      incidents: [{ id: 1, kind: "streak", firstLayer: 1, lastLayer: 30, action: "alarm" }],
    });
    expect(await recoat([streak(120), streak(64)], [[150, 60, 9, 9, 7]])).toMatchObject({
      action: "alarm",
      notify: [{ id: 2 }],
      incidents: expect.arrayContaining([expect.objectContaining({ id: 2, parts: [7] })]),
    });
  });

  test("an incident alarms again each time it has become far larger", async () => {
    const { recoat } = build();
    const sides = [24, 40, 100, 110];
    const seen = await actions(sides.length, (at) => recoat([[100, 60, sides[at], sides[at], GREY.anomaly]]));
    expect(words(seen)).toBe("alarm continue alarm continue");
  });

  test("a streak that returns long after is a new incident, but not after a blind spell", async () => {
    const { recoat, skip } = build();
    await recoat([streak(120)]);
    await frames(20, skip);
    expect((await recoat([streak(120)])).notify).toEqual([]);
    await frames(12, () => recoat([]));
    expect((await recoat([streak(120)])).notify).toMatchObject([{ id: 3 }]);
  });

  test("two marks far apart in place and time are two incidents, even in one lane", async () => {
    for (const kind of ["streak", "hopping"]) {
      const mark = (left) => [left, 100, 80, kind === "streak" ? 4 : 80, GREY[kind]];
      const { recoat } = build();
      await recoat([mark(0)]);
      await frames(10, () => recoat([]));
      expect((await recoat([mark(220)])).notify, kind).toMatchObject([{ id: 2 }]);
    }
  });

  test("edges that lift side by side are one incident, and so is unnamed trouble where they stood", async () => {
    const { recoat } = build();
    const edges = [60, 100, 140].map((top) => [60, top, 8, 8, GREY["super-elevation"]]);
    expect((await recoat(edges)).incidents).toMatchObject([{ id: 1, kind: "super-elevation" }]);
    expect((await recoat([[52, 52, 24, 24, GREY.anomaly]])).incidents).toMatchObject([{ id: 1 }]);
  });

  test("disturbed powder with no name is an alarm of its own", async () => {
    expect(await build().expose([[200, 52, 24, 24, GREY.anomaly]])).toMatchObject({
      action: "alarm",
      incidents: [{ kind: "anomaly" }],
    });
  });

  test("large soot alarms at once if it is plain, and in its third layer if it is faint", async () => {
    const actionsAt = async (score) => {
      const segment = async (...frame) => {
        const seen = await thresholdSegmenter.segment(...frame);
        const defects = seen.defects.map((each) => Math.min(each, score));
        return { ...seen, defects, thresholds: new Float32Array(7).fill(0.6) };
      };
      const analyser = new Analyser({ name: "capped", segment }, { grid, recoatDirection: "+x" });
      const bedAt = (at) => bedOf(grid, at < 3 ? [] : [[100, 100, 60, 60, GREY.spatter]]);
      const seen = await actions(6, (at) =>
        analyser.analyse({ layer: at + 1, phase: "exposure", attempt: 1 }, bedAt(at)),
      );
      return words(seen.slice(3));
    };
    expect(await actionsAt(0.9)).toBe("alarm continue continue");
    expect(await actionsAt(0.65)).toBe("continue continue alarm");
  });

  test("soot that every layer leaves is listed, and alarms only when it grows", async () => {
    const { expose } = build();
    const soot = (columns) => [[100, 100, columns, 60, GREY.spatter]];
    const usual = await frames(8, (at) => expose(soot(40 + 8 * (at % 3))));
    expect(usual.map(({ action, defects }) => `${action} ${defects[0].kind}`)).toEqual(
      Array(8).fill("continue spatter"),
    );
    expect((await expose(soot(140))).action).toBe("alarm");
  });

  test("one frame that cannot be judged is no alarm, and a lasting spell is one incident", async () => {
    const { recoat, skip } = build();
    expect(skip()).toMatchObject({
      judged: false,
      action: "continue",
      reason: "Cannot judge: no frame came.",
    });
    await frames(3, () => recoat([]));
    const spell = await frames(4, skip);
    expect(words(spell.map(({ action }) => action))).toBe("continue alarm alarm alarm");
    expect(spell.flatMap(({ notify }) => notify)).toMatchObject([{ id: 1 }]);
  });

  test("a restarted monitor carries on as if it had never stopped", async () => {
    const reference = spansOf(grid, plan);
    const step = (analyser, at) => {
      const moment = { layer: 1 + (at >> 1), phase: at % 2 ? "exposure" : "recoat", attempt: 1 };
      if (at >= 6 && at < 10) return analyser.skip(moment, "no frame came");
      const metal = at < 26 ? [61, 60, 32, 31] : [61, 60, 11, 31];
      return analyser.analyse(moment, bedOf(grid, [streak(200), at % 2 ? metal : lifted]), reference);
    };
    const start = () => new Analyser(thresholdSegmenter, { grid, recoatDirection: "+x" });
    const unbroken = start();
    const whole = await frames(34, (at) => step(unbroken, at));
    expect(whole.filter(({ action }) => action === "pause")).toHaveLength(2);
    for (const stop of [3, 9, 29]) {
      const restarted = start();
      for (const result of whole.slice(0, stop)) restarted.recall(structuredClone(result), reference);
      expect(await frames(34 - stop, (at) => step(restarted, stop + at))).toEqual(whole.slice(stop));
    }
  });
});

describe("the default policy", () => {
  test("a short feed is recoated twice and pauses, and pauses again only when worse", async () => {
    const { recoat, again } = build();
    const layer = async (columns) =>
      words(await actions(3, (attempt) => (attempt ? again : recoat)([shortFeed(columns)])));
    expect(await layer(60)).toBe("recoat recoat pause");
    expect(await layer(64)).toBe("recoat recoat continue");
    expect(await layer(120)).toBe("recoat recoat pause");
  });

  test("debris that will not move is not recoated for ever", async () => {
    const { recoat, again } = build();
    const debris = [200, 100, 8, 8, GREY.debris];
    expect(words(await actions(3, (attempt) => (attempt ? again : recoat)([debris])))).toBe(
      "recoat recoat alarm",
    );
    expect(await recoat([debris])).toMatchObject({ action: "continue", defects: [{ kind: "debris" }] });
    expect((await recoat([debris, [20, 20, 8, 8, GREY.debris]])).action).toBe("recoat");
  });

  test("once the layer is melted nothing asks for a recoat, and a slight defect must last", async () => {
    expect((await build().expose([shortFeed(120)])).action).toBe("alarm");
    const { expose } = build();
    const slight = [280, 48, 20, 20, GREY["short-feed"]];
    expect(words(await actions(4, () => expose([slight])))).toBe("continue continue alarm continue");
  });

  test("lifted metal pauses when it lasts, and again when the blade hits it", async () => {
    const { recoat } = build();
    const results = await frames(5, () => recoat([lifted], plan));
    expect(words(results.map(({ action }) => action))).toBe("alarm continue pause continue continue");
    expect(results[2]).toMatchObject({
      notify: [{ id: 1 }],
      suggestion: "Exclude part 1 before the blade hits it.",
    });
    expect((await recoat([lifted, streak(200)], plan)).action).toBe("alarm");
    expect(words(await actions(2, () => recoat([lifted, streak(200), streak(64)], plan)))).toBe(
      "pause continue",
    );
    expect((await recoat([lifted, streak(64), [20, 0, 4, 240, GREY.hopping]], plan)).action).toBe("pause");
  });

  test("lifted metal pauses at once with a new jolt, but not when it wanders", async () => {
    const { recoat } = build();
    const wandering = await actions(4, (layer) => recoat([[60 * layer, 200, 8, 8, GREY["super-elevation"]]]));
    expect(new Set(wandering)).toEqual(new Set(["alarm"]));
    const result = await recoat([lifted, [120, 0, 4, 240, GREY.hopping]]);
    expect(result).toMatchObject({
      action: "pause",
      reason: expect.stringContaining("the blade has hit it"),
    });
  });

  test("a slight deviation only alarms, and a gross one pauses once", async () => {
    const { expose } = build();
    await actions(10, () => expose([block], plan));
    expect(words(await actions(9, () => expose([[66, 60, 30, 30]], plan)))).toMatch(/^alarm( continue)+$/);
    expect(words(await actions(5, () => expose([[60, 60, 10, 30]], plan)))).toBe(
      "continue continue pause continue continue",
    );
  });
});

describe("trends", () => {
  const pauseOnTrend = policySchema.parse({
    rules: { "super-elevation": [{ action: "pause", growing: true }] },
  });
  const follow = (policy, widths) => {
    const { recoat } = build("+x", policy);
    return frames(widths.length, (at) => recoat([[60, 60, widths[at], 8, GREY["super-elevation"]]], plan));
  };

  test("steady growth is a trend, and flicker is none", async () => {
    expect((await follow(pauseOnTrend, [4, 8, 12, 16])).at(-1)).toMatchObject({
      action: "pause",
      reason: expect.stringContaining("grown from 3.6 mm² in 4 layers"),
    });
    const flicker = await follow(pauseOnTrend, [4, 16, 8, 16, 4, 12, 8, 16]);
    expect(flicker.flatMap(({ notify }) => notify)).toEqual([]);
  });

  test("lifted metal that starts to grow sounds its alarm a second time, and no third", async () => {
    const results = await follow(
      policySchema.parse({ rules: { "super-elevation": "alarm" } }),
      [4, 8, 12, 16, 20, 24],
    );
    expect(words(results.map(({ action }) => action))).toBe(
      "alarm continue continue alarm continue continue",
    );
  });

  test("a wall that creeps is reported while each layer alone is within limits", async () => {
    const { expose } = build();
    const wall = [[100, 40, 4, 120, 1]];
    const results = await frames(32, (at) => expose([[100 + Math.floor(at / 11), 40, 4, 120]], wall));
    expect(results.filter(({ action }) => action !== "continue")).toMatchObject([
      { action: "alarm", reason: expect.stringContaining("Part 1 has crept 0.7 mm") },
    ]);
    expect((await build().expose([[102, 40, 4, 120]], wall)).defects).toEqual([]);
  });
});

test("the rule of three patches counts a kind over the frame, and asks the operator", async () => {
  const policy = await loadPolicy("three-patches");
  const lumps = [4, 60, 112].map((left) => [left, 4, 8, 8, GREY.debris]);
  expect(await build("+x", policy).recoat(lumps.slice(1))).toMatchObject({
    action: "continue",
    confirm: false,
    defects: [{}, {}],
  });
  expect(await build("+x", policy).recoat(lumps)).toMatchObject({ action: "recoat", confirm: true });
});

test("the rule of three patches does not melt a layer that two recoats have left short", async () => {
  const { recoat, again } = build("+x", await loadPolicy("three-patches"));
  const verdicts = await actions(3, (attempt) => (attempt ? again : recoat)([shortFeed(60)]));
  expect(words(verdicts)).toBe("recoat recoat pause");
});
