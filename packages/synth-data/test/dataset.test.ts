import { deepStrictEqual } from "node:assert";
import { createHash } from "node:crypto";
import {
  combineSpans,
  connectedRegions,
  countPixels,
  mapSpans,
  planBuild,
  NAMED_DEFECTS,
} from "@bedtwin/scene";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import {
  allocateSamples,
  Camera,
  CLASSES,
  type DatasetSample,
  datasetSamples,
  HEIGHT_ZERO,
  IGNORE,
  loadRecipe,
  loadScenario,
  maskPixels,
  type Recipe,
  remakeSample,
  Simulation,
} from "../src/index.ts";
import { buildUpTo } from "../src/stepping.ts";

async function take(recipe: Recipe, count: number, options = {}): Promise<DatasetSample[]> {
  const samples = [];
  for await (const sample of datasetSamples(recipe, { count, ...options })) samples.push(sample);
  return samples;
}

const drawn = async (recipe: object, count: number) =>
  take(await loadRecipe({ framePx: 96, ...recipe }), count);
const hashOf = ({ image }) => createHash("sha1").update(image.data).digest("hex");
const shows = ({ objects }, name) => objects.some((object) => object.visible && object.class === name);

const SMALL_MACHINE = {
  name: "small",
  bedMm: [40, 40, 200],
  gridPx: 120,
  recoater: { direction: "+x" },
  gasFlow: "-y",
  camera: {
    widthPx: 150,
    heightPx: 130,
    corners: [
      [25, 15],
      [125, 12],
      [140, 118],
      [10, 120],
    ],
    distortion: 0.08,
  },
};

async function recipeOf(scenario: object, settings = {}): Promise<Recipe> {
  const loaded = await loadScenario({ machine: SMALL_MACHINE, ...scenario });
  return { ...(await loadRecipe({ scenarios: ["healthy"], ...settings })), scenarios: [loaded] };
}
const post = (heightMm: number) => [{ shape: "cylinder", diameterMm: 12, heightMm, at: [20, 20] }];

describe("the default recipe", async () => {
  const recipe = await loadRecipe({ framePx: 128 });
  const samples = await take(recipe, 120);

  test("shows every class often, in both views and phases, on many machines", () => {
    for (const name of CLASSES.slice(1)) {
      expect(samples.filter((sample) => shows(sample, name)).length, name).toBeGreaterThan(5);
    }
    expect(
      new Set(samples.map(({ view, phase, width, height }) => `${view} ${phase} ${width} ${height}`)).size,
    ).toBe(4);
    expect(new Set(samples.map(({ bedMm }) => bedMm[0])).size).toBeGreaterThanOrEqual(20);
  });

  test("shares no build, seed, name or image between splits, and repeats no image", () => {
    for (const key of ["build", "seed"] as const) {
      const pairs = new Set(samples.map((sample) => `${sample[key]} ${sample.split}`));
      expect(pairs.size).toBe(new Set(samples.map((sample) => sample[key])).size);
    }
    expect(new Set(samples.map(({ name }) => name)).size).toBe(120);
    expect(new Set(samples.map(hashOf)).size).toBe(120);
  });

  test("has masks, boxes and areas that agree", () => {
    for (const sample of samples.slice(0, 30)) {
      const [classes, instances, parts] = (["classes", "instances", "parts"] as const).map((mask) =>
        maskPixels(sample, mask),
      );
      const found = sample.objects.map(() => ({ areaPx: 0, edges: [Infinity, Infinity, 0, 0] }));
      let wrong = 0;
      for (const [at, id] of instances.entries()) {
        const object = sample.objects[id - 1];
        const expected = !object ? [0, IGNORE] : [object.visible ? CLASSES.indexOf(object.class) : IGNORE];
        if (!expected.includes(classes[at]) || parts[at] !== (object?.class === "part" ? object.part : 0))
          wrong++;
        if (!object) continue;
        const [x, y, own] = [at % 128, Math.floor(at / 128), found[id - 1]];
        own.areaPx++;
        own.edges = [
          Math.min(own.edges[0], x),
          Math.min(own.edges[1], y),
          Math.max(own.edges[2], x + 1),
          y + 1,
        ];
      }
      expect(wrong).toBe(0);
      expect(
        sample.objects.map(({ areaPx, box: [x, y, w, h] }) => ({ areaPx, edges: [x, y, x + w, y + h] })),
      ).toEqual(found);
    }
  });

  test("remakes any sample from its seed, layer and phase", async () => {
    for (const { split: _, sequenceStart: __, ...sample } of [0, 77, 119].map((at) => samples[at])) {
      const { seed, layer, phase } = sample;
      // `toEqual` goes through pixels one by one, which takes longer than drawing them.
      deepStrictEqual(await remakeSample(recipe, { seed, layer, phase }), sample);
    }
    await expect(remakeSample(recipe, { ...samples[0], layer: 9999 })).rejects.toThrow("gives no");
  });

  test("streams one split alone, and gives other builds for another seed", async () => {
    const val = samples.filter(({ split }) => split === "val");
    expect((await take(recipe, 120, { split: "val" })).map(hashOf)).toEqual(val.map(hashOf));
    const others = await take(recipe, 4, { seed: 0 });
    expect(others.filter((other) => samples.some(({ seed }) => seed === other.seed))).toEqual([]);
  });
});

test("any count is shared out exactly, and every split gets a build as soon as it can", async () => {
  const usual = await loadRecipe();
  const weight = fc.constantFrom(0, 0.01, 1, 80);
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 300 }),
      fc.integer({ min: 1, max: 12 }),
      weight,
      weight,
      (count, sequence, val, test) => {
        const settings = { ...usual.settings, sequence, splits: { train: 1, val, test } };
        const { buildShares } = allocateSamples({ ...usual, settings }, { count });
        expect(buildShares.reduce((sum, { samples }) => sum + samples, 0)).toBe(count);
        expect(Math.min(...buildShares.map(({ samples }) => samples))).toBeGreaterThan(0);
        expect(new Set(buildShares.map(({ split }) => split)).size).toBe(
          Math.min(count, 1 + Math.sign(val) + Math.sign(test)),
        );
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test("a recipe chooses the faults, and weak ones are ignored, not labelled", async () => {
  const recipe = { faults: { hopping: 1 }, healthy: 0, cameraFaults: 0, phases: ["recoat"] };
  const [strong, weak] = [await drawn(recipe, 20), await drawn({ ...recipe, strength: 0.05 }, 20)];
  expect(new Set(strong.flatMap(({ objects }) => objects.map((object) => object.class)))).toEqual(
    new Set(["hopping"]),
  );
  expect(strong.filter((sample) => shows(sample, "hopping")).length).toBeGreaterThan(14);
  expect(new Set(weak.flatMap((sample) => [...new Set(maskPixels(sample, "classes"))]))).toEqual(
    new Set([0, IGNORE]),
  );
});

test("no two layers share their noise, within a build or between builds", async () => {
  const recipe = await loadRecipe({
    healthy: 1,
    clutter: false,
    cameraFaults: 0,
    phases: ["recoat"],
    views: ["rectified"],
  });
  const { machine } = await loadScenario({ machine: SMALL_MACHINE, parts: post(1) });
  const samples = await take({ ...recipe, machines: [machine] }, 50);
  const mean = Array.from(
    samples[0].image.data,
    (_, at) => samples.reduce((sum, { image }) => sum + image.data[at], 0) / 50,
  );
  const noises = samples.slice(0, 12).map(({ image }) => mean.map((grey, at) => image.data[at] - grey));
  const dot = (a: number[], b: number[]) => a.reduce((sum, value, at) => sum + value * b[at], 0);
  const correlations = noises.flatMap((a, at) => noises.slice(0, at).map((b) => dot(a, b) / dot(a, a)));
  expect(Math.max(...correlations)).toBeLessThan(0.1);
});

test("a sequence is consecutive layers, through which a fault sets in and lasts", async () => {
  const samples = await drawn(
    { sequence: 8, faults: { "short-feed": 1 }, healthy: 0, phases: ["recoat"] },
    48,
  );
  let late = 0;
  for (let first = 0; first < 48; first += 8) {
    const run = samples.slice(first, first + 8);
    expect(run.map(({ seed, layer }) => [seed, layer])).toEqual(
      run.map((_, at) => [run[0].seed, run[0].sequenceStart + at]),
    );
    const starved = run
      .map(({ objects }) => +objects.some((object) => object.class === "short-feed"))
      .join("");
    expect(starved).toMatch(/^0*1+$/);
    if (starved.startsWith("0")) late++;
  }
  expect(late).toBeGreaterThan(0);
});

test("faults are drawn for a long bed whose recoater travels along y", async () => {
  const { machine } = await loadScenario({
    machine: { ...SMALL_MACHINE, bedMm: [40, 24, 200], recoater: { direction: "-y" } },
    parts: post(1),
  });
  const samples = await take(
    { ...(await loadRecipe({ healthy: 0, views: ["rectified"] })), machines: [machine] },
    80,
  );
  expect(NAMED_DEFECTS.filter((kind) => !samples.some((sample) => shows(sample, kind)))).toEqual([]);
});

describe("a scenario", () => {
  test("reaches a fault in layer 3,000 and draws no other layer", async () => {
    const photograph = vi.spyOn(Camera.prototype, "photograph");
    const recipe = await recipeOf({
      parts: post(121),
      faults: [{ kind: "debris", layer: 3000, at: [6, 30], sizeMm: 3, heightUm: 400 }],
    });
    const [sample] = await take(recipe, 1);
    expect(photograph).toHaveBeenCalledOnce();
    photograph.mockRestore();
    expect(sample.layer).toBe(3000);
    expect(sample.objects).toMatchObject([
      { class: "part", part: 1, sizeMm: expect.closeTo(12, 0), centreMm: [20, 20] },
      { class: "debris", cause: "scripted", visible: true, sizeMm: expect.closeTo(3, 0) },
    ]);
    const heights = maskPixels(sample, "height");
    expect(
      [heights[0], heights[60 * 120 + 60], heights[30 * 120 + 18]].map((value) => value - HEIGHT_ZERO),
    ).toEqual([0, -27, expect.closeTo(400, -2)]);
  });

  test("ignores a lump in a corner that no light reaches, and labels its twin in the light", async () => {
    const patches = [{ at: [0, 0], sizeMm: [30, 30], gain: 0.05, edgeMm: 1 }];
    const faults = [
      [6, 6],
      [33, 33],
    ].map((at) => ({ kind: "debris", fromLayer: 1, at, sizeMm: 3 }));
    const machine = { ...SMALL_MACHINE, look: { light: { patches } } };
    const [{ objects }] = await take(await recipeOf({ machine, parts: post(0.2), faults }), 1);
    expect(objects.map(({ visible, centreMm }) => [visible, Math.round(centreMm[0])])).toEqual([
      [true, 20],
      [false, 6],
      [true, 33],
    ]);
  });

  test("shares even a small set among its kinds of fault and its healthy layers", async () => {
    const faults = [
      { kind: "debris", layer: 70, at: [6, 30], sizeMm: 3 },
      { kind: "short-feed", layers: [20, 22], dose: 0.8 },
    ];
    const samples = await take(await recipeOf({ parts: post(4), faults }, { phases: ["recoat"] }), 9);
    expect(
      samples
        .map(({ objects }) => objects[0]?.class ?? "healthy")
        .sort()
        .join(),
    ).toMatch(/^(debris,){3}(healthy,){3}(short-feed,?){3}$/);
  });

  test("gives the frames that its simulation does under the sample's seed", async () => {
    const recipe = await recipeOf({ parts: post(1) }, { views: ["raw"] });
    const [{ seed, layer, image }] = await take(recipe, 1);
    const scenario = { ...recipe.scenarios[0], seed };
    const simulation = new Simulation(scenario, await planBuild(scenario));
    buildUpTo(simulation, layer);
    expect(simulation.photograph()[0].image).toEqual(image);
  });

  test("that is too short for a build's share is built again, and gives no frozen frame", async () => {
    const faults = [{ kind: "frozen-frame", layers: [2, 3] }];
    const samples = await take(await recipeOf({ parts: post(0.16), faults }), 101);
    expect(new Set(samples.map(({ layer }) => layer))).toEqual(new Set([1, 4]));
    expect(new Set(samples.map(hashOf)).size).toBe(101);
    expect(new Set(samples.map(({ build, split }) => `${build} ${split}`)).size).toBe(
      new Set(samples.map(({ build }) => build)).size,
    );
  });

  test("that is shorter than a sequence is refused", async () => {
    await expect(take(await recipeOf({ parts: post(0.16) }, { sequence: 5 }), 10)).rejects.toThrow(
      "builds 4 layers, and cannot give 5 layers",
    );
  });

  test.each([
    ["perspective and lens", "raw"],
    ["those, and then resizing to the grid", "rectified"],
  ])("keeps its labels on the image's edges, and a one-pixel streak whole, through %s", async (_, view) => {
    const flat = {
      light: { lamps: [{ falloff: 0 }], vignette: 0 },
      powder: { grey: 80, grain: 0 },
      melt: { brightness: 2.5, matte: 1, glints: 0, rim: 0 },
      chamber: { apronMm: 100 },
      sensor: { noise: 0 },
    };
    const machine = { ...SMALL_MACHINE, camera: { ...SMALL_MACHINE.camera, distortion: 0.08 }, look: flat };
    const faults = [{ kind: "streak", fromLayer: 1, atMm: 35, widthMm: 0.33 }];
    const [sample] = await take(await recipeOf({ machine, parts: post(0.2), faults }, { views: [view] }), 1);
    const { width, data } = sample.image;
    const parts = maskPixels(sample, "parts");
    const isBright = (at: number) => data[at] > 140;
    const far = [...parts.keys()].filter(
      (at) =>
        parts[at] > 0 !== isBright(at) &&
        [-1, 1, -width, width].every((step) => parts[at + step] === parts[at]),
    );
    // A grain of spatter may glint anywhere.
    expect(far.filter((at) => parts[at] > 0 || isBright(at + 1) || isBright(at + width))).toEqual([]);
    expect(countPixels(combineSpans(sample.masks.parts, sample.masks.reference, (a, b) => +(a !== b)))).toBe(
      0,
    );

    const streak = sample.objects.find((object) => object.class === "streak")!;
    expect(streak.visible).toBe(false);
    expect(connectedRegions(mapSpans(sample.masks.instances, (id) => +(id === streak.id)))).toHaveLength(1);
    expect(new Set(maskPixels(sample, "classes"))).toEqual(new Set([0, 1, IGNORE]));
  });
});
