import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureSpans, paintSpans, planBuild, splitSpans, SUPPORT, toPx } from "@bedtwin/scene";
import { loadScenario, Random, randomMachine, randomPlan, Simulation } from "@bedtwin/synth-data";
import { afterAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { TRAINING_SEEDS } from "../../training/src/train/samples/training-frames.ts";
import { campaignJob } from "../src/campaigns/campaign-job.ts";
import { drawBuild, listBuilds } from "../src/campaigns/definition/draw-build.ts";
import { BUILT_IN_CAMPAIGNS, loadCampaign } from "../src/campaigns/definition/read.ts";
import { campaignJsonSchema } from "../src/campaigns/definition/schema.ts";
import { GEOMETRIES } from "../src/campaigns/definition/shapes.ts";

const folder = mkdtempSync(join(tmpdir(), "bedtwin-campaign-"));
afterAll(() => rmSync(folder, { recursive: true }));

const pass = [{ measure: "incidentRecall", min: 0.9 }];
const readFromRoot = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const buildsOf = (campaign) => listBuilds(campaign).map((entry) => drawBuild(campaign.seed, ...entry));
const sweep = async (fields) => buildsOf(await loadCampaign({ sweeps: [{ name: "a", ...fields }], pass }));
const planOf = async ({ scenario }) => planBuild(await loadScenario(scenario));

describe("a campaign file", () => {
  it("has its JSON Schema published", () => {
    const published = JSON.parse(readFromRoot("schema/campaign.schema.json"));
    expect(published, "run `npx tsx scripts/write-schema.ts`").toEqual(campaignJsonSchema());
  });

  it("is read as the manual shows it", async () => {
    const [, example] = /```yaml\n(.*?)```/s.exec(readFromRoot("docs/validate.md"));
    const builds = buildsOf(await loadCampaign(parse(example)));
    expect((await planOf(builds.at(-1))).layerCount).toBe(builds.at(-1).layers);
  });

  it.each([
    [
      "{ name: a, builds: 2, faults: [{ kind: debris, sizeMm: { from: 3, to: 1 } }] }",
      /2: .*sizeMm: from must not/,
    ],
    [
      "{ name: a, builds: 2, faults: [{ kind: debris, sizeMm: [1, 500] }] }",
      /sizeMm\[1\]: must be at most 100/,
    ],
    ["{ name: a, builds: 2, geometry: gear }", /2: .*did you mean "gears"/],
    ["{ name: a, builds: 2, machine: jsj10 }", /2: .*did you mean "jsj100"/],
    [
      "{ name: a, builds: 2, layers: 20, faults: [{ kind: streak, fromLayer: 30 }] }",
      /2: .*starts in layer 30/,
    ],
    ["{ name: ../a, builds: 2 }", /2: .*also names files/],
    ["{ name: b, builds: 2 }", /3: .*there is no sweep "A"/],
    ["{ name: a, builds: 2 }\n  - { name: A, builds: 2 }", /3: .*used twice/],
  ])("is refused for %s", async (line, message) => {
    const file = join(folder, "bad.yaml");
    writeFileSync(file, `sweeps:\n  - ${line}\npass: [{ measure: metalIou, min: 0.8, sweeps: A }]`);
    await expect(loadCampaign(file)).rejects.toThrow(message);
  });

  it("is refused for a share in per cent, which every monitor would stay under", async () => {
    const campaign = { sweeps: [{ name: "a", builds: 1 }], pass: [{ measure: "goodBuildsStopped", max: 5 }] };
    await expect(loadCampaign(campaign)).rejects.toThrow("share from 0 to 1");
  });

  it("is refused before any build is run, if a sweep cannot be built", async () => {
    const sweeps = [{ name: "a", builds: 1, faults: [{ kind: "warp", part: 9 }] }];
    await expect(campaignJob({ sweeps, pass })).rejects.toThrow(/sweep "a".*no part 9/);
  });
});

it("gives a command another folder when its script changes, or one beside it, but not for its log", async () => {
  const [script, helper, log] = ["my monitor.py", "helper.py", "log.txt"].map((name) => join(folder, name));
  const folders = new Set();
  for (const file of [script, log, helper, script]) {
    appendFileSync(file, "#");
    const monitor = `python "${script}" {address} > ${log}`;
    folders.add((await campaignJob({ sweeps: [{ name: "a", builds: 1 }], pass }, { monitor })).folder);
  }
  expect(folders.size).toBe(3);
});

describe("a sweep", () => {
  const faults = [{ kind: "debris", count: 2, sizeMm: { from: 1, to: 16 } }];

  it("covers its lists and ranges evenly", async () => {
    const builds = await sweep({ builds: 16, look: ["dim", "bright"], layerUm: [30, 60], faults });
    expect(builds.filter(({ setting }) => setting.look === "dim")).toHaveLength(8);
    expect(new Set(builds.map(({ setting, scenario }) => setting.look + scenario.layerUm)).size).toBe(4);
    const octaves = builds.flatMap(({ scenario }) =>
      scenario.faults.map(({ sizeMm }) => Math.floor(Math.log2(sizeMm))),
    );
    expect([0, 1, 2, 3].map((octave) => octaves.filter((each) => each === octave).length)).toEqual([
      8, 8, 8, 8,
    ]);
  });

  it("keeps its builds when it grows", async () => {
    expect((await sweep({ builds: 9, faults })).slice(0, 3)).toEqual(await sweep({ builds: 3, faults }));
  });

  it("leaves sound layers before and after its faults", async () => {
    const builds = await sweep({ builds: 30, layers: 14, faults: [{ kind: "streak", count: 3 }] });
    const layers = builds.flatMap(({ scenario }) => scenario.faults.flatMap((fault) => fault.layers));
    expect([Math.min(...layers), Math.max(...layers)]).toEqual([4, 12]);
  });

  it("draws parts that build soundly", async () => {
    for (const build of await sweep({ builds: 7, layers: 25, layerUm: 100, geometry: [...GEOMETRIES] })) {
      const simulation = new Simulation(await loadScenario(build.scenario), await planOf(build));
      while (!simulation.outcome) {
        simulation.recoat();
        simulation.expose();
      }
      expect([simulation.layersBuilt, simulation.truth()]).toEqual([25, []]);
    }
  });
});

describe("the built-in campaigns share nothing with training", async () => {
  const builds = (await Promise.all(BUILT_IN_CAMPAIGNS.map(loadCampaign))).flatMap(buildsOf);
  const trainingMachine = (random) => randomMachine(random, { gridPx: 256, view: "overhead", plain: false });
  const randoms = (count) =>
    Array.from({ length: count }, (_, build) => new Random(1, "training-build", build));

  it("no seed", () => {
    expect(Math.min(...builds.map(({ scenario }) => scenario.seed))).toBeGreaterThan(TRAINING_SEEDS[1]);
  });

  it("no look", () => {
    const numbersOf = ({ look: { powder, melt, sensor, debris, light } }) =>
      [powder, melt, sensor, debris, light.lamps[0]].flatMap((fields) =>
        Object.keys(fields)
          .toSorted()
          .map((name) => fields[name]),
      );
    const trained = randoms(300).map((random) => numbersOf(trainingMachine(random)));
    const fewestDifferences = (machine) => {
      const own = numbersOf(machine);
      const differs = (value, at) => Math.abs(value - own[at]) > 0.1 * Math.abs(own[at]);
      return Math.min(...trained.map((numbers) => numbers.filter(differs).length));
    };
    expect(fewestDifferences(trainingMachine(randoms(1)[0]))).toBe(0);
    expect(Math.min(...builds.map(({ scenario }) => fewestDifferences(scenario.machine)))).toBeGreaterThan(8);
  });

  it("no shape, at any size or angle", async () => {
    const sectionsOf = (plan) =>
      [...splitSpans(plan.reference(plan.layerCount))].flatMap(([id, spans]) =>
        id & SUPPORT ? [] : [polarPicture(spans, plan.grid)],
      );
    const trained = randoms(80).flatMap((random) =>
      sectionsOf(randomPlan(random, trainingMachine(random), 1)),
    );
    const likeness = (section) => Math.max(...trained.map((other) => bestIou(section, other)));
    const cylinder = await planOf({
      scenario: { parts: [{ shape: "cylinder", diameterMm: 30, heightMm: 1 }] },
    });
    expect(likeness(sectionsOf(cylinder)[0])).toBeGreaterThan(0.95);
    const plans = await Promise.all(builds.slice(0, 6).map(planOf));
    expect(new Set(plans.flatMap(({ parts }) => parts.map(({ name }) => name))).size).toBe(
      GEOMETRIES.length - 1,
    );
    expect(Math.max(...plans.flatMap(sectionsOf).map(likeness))).toBeLessThan(0.85);
  });
});

const [RAYS, RINGS] = [48, 30];

/** For each ray from the centroid, one bit for each of some rings of equal area, out to the farthest pixel. */
function polarPicture(spans, grid) {
  const mask = paintSpans(spans, new Uint8Array(grid.width * grid.height), grid.width, 1);
  const [x, y] = toPx(grid, measureSpans(spans, grid).centroid);
  let reach = 0;
  for (let at = 0; at < spans.length; at += 4)
    for (const end of [1, 2]) reach = Math.max(reach, Math.hypot(spans[at + end] - x, spans[at] + 0.5 - y));
  return Int32Array.from({ length: RAYS }, (_, ray) => {
    let bits = 0;
    for (let ring = 0; ring < RINGS; ring++) {
      const [radius, angle] = [reach * Math.sqrt((ring + 0.5) / RINGS), (2 * Math.PI * ray) / RAYS];
      const [column, row] = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)].map(Math.floor);
      bits |= mask[row * grid.width + column] << ring;
    }
    return bits;
  });
}

const ONES = Uint8Array.from({ length: 1 << 15 }, (_, bits) => bits.toString(2).replaceAll("0", "").length);
const ones = (bits) => ONES[bits & 0x7fff] + ONES[bits >> 15];

function bestIou(a, b) {
  let best = 0;
  for (let turn = 0; turn < RAYS; turn++) {
    let [shared, either] = [0, 0];
    for (let ray = 0; ray < RAYS; ray++) {
      shared += ones(a[ray] & b[(ray + turn) % RAYS]);
      either += ones(a[ray] | b[(ray + turn) % RAYS]);
    }
    best = Math.max(best, shared / either);
  }
  return best;
}
