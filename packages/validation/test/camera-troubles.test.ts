import { Analyser, loadSegmenter } from "@bedtwin/monitor";
import { combineSpans, countPixels, MACHINES, planBuild, Rectifier } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { expect, test } from "vitest";

const eos = MACHINES["eos-m290"];
/** The EOS at half the size each way, which is quicker. */
const small = {
  ...eos,
  bedMm: [125, 125, 100],
  gridPx: 375,
  camera: {
    ...eos.camera,
    widthPx: 640,
    heightPx: 512,
    corners: eos.camera.corners.map(([x, y]) => [x / 2, y / 2]),
  },
};
const parts = [
  { id: 1, shape: "box", sizeMm: [30, 20, 2], at: [35, 40] },
  { id: 2, shape: "cylinder", diameterMm: 36, wallMm: 1.5, heightMm: 2, at: [85, 85] },
];
const shipped = await loadSegmenter();
/** Fitness is decided before any model runs. */
const noModel = {
  name: "none",
  segment: async () => ({
    metal: new Uint16Array(),
    cells: { columns: 1, rows: 1, cellPx: 4 },
    defects: new Float32Array(6),
  }),
};

/** Yields each layer's beds after exposure, with the metal that was really melted. */
async function* exposures(layers, more) {
  const scenario = await loadScenario({ seed: 21, machine: small, parts, ...more });
  const plan = await planBuild(scenario);
  const simulation = new Simulation(scenario, plan);
  const rectifier = new Rectifier(plan.machine.camera, plan.grid);
  for (let layer = 1; layer <= layers; layer++) {
    simulation.recoat();
    simulation.expose();
    const frames = simulation.photograph();
    const beds = frames.map(({ image }) => rectifier.rectify(image));
    yield { moment: frames[0], beds, reference: plan.reference(layer), melted: simulation.labels().melted };
  }
}

const start = (segmenter) =>
  new Analyser(segmenter, { grid: { width: 375, height: 375, mmPerPx: 1 / 3 }, recoatDirection: "-x" });

async function watch(layers, fault, segmenter = noModel) {
  const analyser = start(segmenter);
  const results = [];
  for await (const { moment, beds, reference } of exposures(layers, { faults: [fault] })) {
    results.push(await analyser.analyse(moment, beds, reference));
  }
  return results;
}

test.each([
  [{ kind: "dead-lamp" }, "dark"],
  [{ kind: "dead-lamp", strength: 0.75 }, "dark"],
  [{ kind: "lost-focus", blurMm: 0.7 }, "blurred"],
  [{ kind: "fogging-window", strength: 0.8, growthLayers: 1 }, "fogged"],
  [{ kind: "recoater-in-view" }, "covers the bed"],
  [{ kind: "recoater-in-view", atMm: 5 }, "covers the bed"],
  [{ kind: "frozen-frame" }, "frozen"],
])("%o cannot be judged while it lasts, and alarms from its second layer", async (fault, why) => {
  const results = await watch(8, { ...fault, layers: [5, 7] });
  expect(results.filter(({ judged }) => !judged)).toMatchObject(
    ["continue", "alarm", "alarm"].map((action, at) => ({
      layer: 5 + at,
      action,
      reason: expect.stringContaining(why),
    })),
  );
});

test.each([{ kind: "dead-lamp", strength: 0.4 }, { kind: "short-feed", dose: 0.3 }, { kind: "hopping" }])(
  "%o leaves the frames fit to judge",
  async (fault) => {
    expect((await watch(7, { ...fault, layers: [5, 6] })).filter(({ judged }) => !judged)).toEqual([]);
  },
);

test("fog that comes slowly is not taken for the usual look", async () => {
  const results = await watch(30, { kind: "fogging-window", fromLayer: 5, strength: 0.9, growthLayers: 25 });
  expect(results.map(({ judged }) => Number(judged)).join("")).toMatch(/^1{10}[01]*0{4}$/);
});

test.each([
  { shiftMm: 1.5, turnDeg: 0 },
  { shiftMm: 6, turnDeg: 1 },
])("a camera bumped by %o is noticed at once, and no part is blamed", async (bump) => {
  const results = await watch(7, { kind: "bumped-mount", fromLayer: 5, ...bump }, shipped);
  const showing = (wanted) =>
    results.filter(({ incidents }) => incidents.some(wanted)).map(({ layer }) => layer);
  expect(showing(({ kind }) => kind === "camera-moved")).toEqual([5, 6, 7]);
  expect(showing(({ kind, parts: ids }) => kind === "deviation" && ids.length > 0)).toEqual([]);
});

test("two lamps find the metal that mirrors one of them away", async () => {
  const lamps = [
    { azimuthDeg: 165, elevationDeg: 22 },
    { azimuthDeg: 60, elevationDeg: 30 },
  ];
  const melt = { ...eos.look.melt, brightness: 1.25, sheen: 0.5, stripes: 0.6 };
  const machine = { ...small, look: { ...eos.look, melt, light: { lamps, framePerLamp: true } } };
  const missed = [0, 0, 0];
  let all = 0;
  for await (const { moment, beds, melted } of exposures(8, { machine })) {
    all += countPixels(melted);
    for (const [at, used] of [beds[0], beds[1], beds].entries()) {
      const { observed } = await start(shipped).analyse(moment, used);
      missed[at] += countPixels(combineSpans(melted, observed, (real, seen) => Number(real && !seen)));
    }
  }
  const [first, second, both] = missed.map((pixels) => pixels / all);
  console.info(
    `Metal missed under lamp 1, lamp 2 and both: ${[first, second, both].map((share) => `${(100 * share).toFixed(1)}%`).join(", ")}`,
  );
  expect(both).toBeLessThan(0.75 * Math.min(first, second));
});
