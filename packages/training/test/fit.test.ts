import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { encodeGrey, encodeIdPng, measureSpans, planBuild, readGreyImage, shiftSpans } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import sharp from "sharp";
import { afterAll, describe, expect, test } from "vitest";
import { compareLooks, FIT_MEASURES, fitFolder, fitMachine, worstError } from "../src/index.ts";

const root = mkdtempSync(join(tmpdir(), "bedtwin-"));
afterAll(() => rmSync(root, { recursive: true }));

const SIDE = 300;
const WHOLE = [
  [0, 0],
  [SIDE, 0],
  [SIDE, SIDE],
  [0, SIDE],
];
const PARTS = [
  { id: 1, shape: "cylinder", diameterMm: 26, heightMm: 1, at: [30, 65] },
  { id: 2, shape: "cylinder", diameterMm: 18, heightMm: 1, at: [72, 30] },
];
const FLAT = { lamps: [{ falloff: 0 }], vignette: 0 };
const LOOK = {
  light: { ...FLAT, map: [[0.8, 1, 1.2]] },
  powder: { grey: 110, grain: 0.04, grainMm: 0.4 },
  sensor: { noise: 2.5, blurMm: 0.2 },
  melt: { brightness: 1.35, tilt: 0, sheen: 0.1 },
};

/** A model that finds this metal in every frame, and no defect. */
function finding(metal) {
  const cells = { columns: 1, rows: 1, cellPx: 1024 };
  return { name: "fixed", segment: async () => ({ metal, cells, defects: new Float32Array(6) }) };
}

/** Finds no metal, so that what is tested does not rest on the shipped model. */
const BLIND = finding(new Uint16Array());

function save(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Records a build of a known machine, and gives its folder and what was melted in its first layer. */
async function record(name, { look = LOOK, corners = WHOLE, layers = 6, phase = "exposure", ...more } = {}) {
  const machine = {
    name,
    bedMm: [100, 100, 100],
    gridPx: SIDE,
    recoater: { direction: "+x" },
    gasFlow: "-y",
    camera: { widthPx: SIDE, heightPx: SIDE, corners },
    look,
  };
  const scenario = await loadScenario({ seed: 41, machine, parts: PARTS, faults: more.faults ?? [] });
  const plan = await planBuild(scenario);
  const simulation = new Simulation(scenario, plan);
  const folder = join(root, name);
  for (let layer = 1; layer <= layers; layer++) {
    simulation.recoat();
    if (phase === "exposure") simulation.expose();
    save(join(folder, "frames", `${layer}.png`), await encodeGrey(simulation.photograph()[0].image, "png"));
    if (phase === "recoat") simulation.expose();
    if (!more.referenceShift) continue;
    const reference = shiftSpans(plan.reference(layer), plan.grid, ...more.referenceShift);
    save(join(folder, "references", `${layer}.png`), await encodeIdPng(reference, SIDE, SIDE));
  }
  return { folder, metal: plan.reference(1) };
}

function fit(folder, options) {
  return fitMachine(folder, { bedMm: 100, recoatAxis: "x", model: BLIND, ...options });
}

function expectNear(value, wanted, share) {
  expect(Math.abs(value / wanted - 1), `${value} against ${wanted}`).toBeLessThan(share);
}

/** The outermost cells have neighbours on one side only, so some grain stays in them. */
const inFromEdges = (x, y) => Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) < 0.46;

/** The greatest error of the fitted light, over the cells whose places pass a filter. */
function lightError({ look }, greyAt, within = inFromEdges) {
  const errors = look.light.map.flatMap((row, y, rows) =>
    row.flatMap((gain, x) => {
      const place = [(x + 0.5) / row.length, (y + 0.5) / rows.length];
      return within(...place) ? Math.abs((gain * look.powder.grey) / greyAt(...place) - 1) : [];
    }),
  );
  return Math.max(...errors);
}

const slopingGrey = (across) => 110 * Math.max(0.8, Math.min(1.2, 0.7 + 0.6 * across));

describe("a known machine is recovered", () => {
  test("with its light, grain, noise and metal, through references that lie a pixel off", async () => {
    const { folder } = await record("known", { layers: 12, referenceShift: [1, -1] });
    const { machine, metal, frames, measures } = await fit(folder);
    const { powder, sensor, melt } = machine.look;
    expect(metal).toBe("references");
    expect(frames.checked).toEqual(["2.png", "5.png", "8.png", "11.png"]);
    expect(frames.fitted).toHaveLength(8);
    expect(lightError(machine, slopingGrey)).toBeLessThan(0.035);
    expectNear(powder.grain, 0.04, 0.1);
    expectNear(powder.grainMm, 0.4, 0.1);
    expectNear(sensor.shotNoise * Math.sqrt(110 / 128), 2.5, 0.15);
    expectNear(melt.brightness, 1.35, 0.08);
    expectNear(measures.partTexture.twin, measures.partTexture.real, 0.15);
    expect(worstError(measures, FIT_MEASURES)).toBeLessThan(0.08);
  });

  test("with dark metal, through a model's masks", async () => {
    const look = { ...LOOK, melt: { brightness: 0.7, tilt: 0, sheen: 0 } };
    const { folder, metal } = await record("dark", { look, layers: 3 });
    const result = await fit(folder, { model: finding(metal) });
    expect(result.metal).toBe("model");
    expectNear(result.machine.look.melt.brightness, 0.7, 0.08);
  });

  test("with faint, dark metal, and no bright outline that the frames lack", async () => {
    const melt = { brightness: 0.88, matte: 0.9, tilt: 0, sheen: 0 };
    const { folder } = await record("faint", { look: { ...LOOK, melt }, layers: 3, referenceShift: [0, 0] });
    const { machine } = await fit(folder);
    expect(machine.look.melt.contour).toBeLessThan(0.1);
  });

  test("from one frame of noise without grain", async () => {
    const look = { ...LOOK, powder: { grey: 110, grain: 0 }, sensor: { noise: 4 } };
    const { folder } = await record("noisy", { look, layers: 1, phase: "recoat" });
    const { machine, measures, frames } = await fit(join(folder, "frames", "1.png"));
    expect(frames).toEqual({ found: 1, fitted: ["1.png"], checked: [] });
    expect(machine.look.powder.grain).toBeLessThan(0.012);
    expect(worstError(measures)).toBeLessThan(0.08);
  });
});

describe("the light and the grain hold nothing of", () => {
  test("parts that no reference or model marks", async () => {
    const { machine, metal } = await fit((await record("unmarked")).folder);
    expect(metal).toBe("default");
    expect(lightError(machine, slopingGrey)).toBeLessThan(0.035);
    expectNear(machine.look.powder.grain, 0.04, 0.1);
  });

  test("a lasting streak and a passing short feed", async () => {
    const faults = [
      { kind: "streak", fromLayer: 1, atMm: 48, widthMm: 1.5 },
      { kind: "short-feed", layers: [3, 3], dose: 0.5 },
    ];
    const { machine } = await fit((await record("faulty", { phase: "recoat", faults })).folder);
    expect(lightError(machine, slopingGrey)).toBeLessThan(0.03);
    expectNear(machine.look.powder.grain, 0.04, 0.1);
  });

  test("the chamber round an oblique bed", async () => {
    const corners = [
      [70, 50],
      [230, 50],
      [260, 250],
      [40, 250],
    ];
    const look = {
      ...LOOK,
      light: FLAT,
      powder: { grey: 110, grain: 0.04, grainMm: 0.6 },
      chamber: { apronMm: 2 },
    };
    const { folder } = await record("oblique", { look, corners, phase: "recoat", layers: 3 });
    const { machine } = await fit(folder, { corners: corners.flat() });
    expect(machine.camera.corners).toEqual(corners);
    expectNear(machine.look.powder.grainMm, 0.6, 0.1);
    const onBed = (x, y) => Math.abs(x - 0.5) < 0.24 && Math.abs(y - 0.5) < 0.31;
    expect(lightError(machine, () => 110, onBed)).toBeLessThan(0.04);

    const whole = await fit(folder);
    expectNear(whole.machine.look.powder.grain, 0.04, 0.1);
    expect(whole.notes.join()).toContain("--corners");

    const faults = [{ kind: "hopping", layer: 1, atMm: 5, lengthMm: 90 }];
    const scenario = await loadScenario({ machine: whole.machine, parts: PARTS, faults });
    const simulation = new Simulation(scenario, await planBuild(scenario));
    simulation.recoat();
    const [min, max] = measureSpans(simulation.frameLabels("raw").defects[0].spans, simulation.plan.grid).box;
    expect([min[1] > 10, max[1] < 90, max[1] - min[1] > 55]).toEqual([true, true, true]);
  });

  test("a model that takes powder for metal", async () => {
    const { folder, metal } = await record("fooled", { phase: "recoat", layers: 1 });
    const result = await fit(folder, { model: finding(metal) });
    expect(result.metal).toBe("default");
  });
});

test("a JPEG camera's quality is found in frames that were saved again as PNG", async () => {
  const { folder } = await record("blocks", { layers: 1, phase: "recoat" });
  const file = join(folder, "frames", "1.png");
  expect((await fit(file)).machine.look.sensor.jpegQuality).toBeUndefined();
  await sharp(await sharp(file).jpeg({ quality: 62 }).toBuffer()).toFile(join(folder, "again.png"));
  expect((await fit(join(folder, "again.png"))).machine.look.sensor.jpegQuality).toBe(62);
});

test("any measure that is off spoils the match, unless both values are next to nothing", () => {
  const look = (saturated) => ({
    grain: { strength: 0.02, sizePx: 1.5 },
    light: { range: 0.3 },
    metal: { contrast: 1.6, saturated, texture: 0.1, stripes: 0.1 },
  });
  expect(worstError(compareLooks(look(0.05), look(0.176)))).toBeCloseTo(2.52);
  expect(worstError(compareLooks(look(0), look(0.2)))).toBeGreaterThan(1);
  expect(worstError(compareLooks(look(0.001), look(0.004)))).toBe(0);
});

describe("files", () => {
  test.each(["yaml", "json"])(
    "a scenario builds with the %s profile, which is replaced only by force",
    async (format) => {
      const { folder } = await record(format, { layers: 1, phase: "recoat" });
      const options = {
        out: join(folder, "new", `mine.${format}`),
        bedMm: 100,
        recoatAxis: "y",
        phase: "recoat",
      };
      const { profile, picture, matched } = await fitFolder(folder, options);
      expect(matched).toBe(true);
      expect((await readGreyImage(picture)).width).toBeGreaterThan(900);
      expect(/grain: .* # Contrast/.test(readFileSync(profile, "utf8"))).toBe(format === "yaml");
      const { machine, backgrounds } = await planBuild(
        await loadScenario({ machine: profile, parts: PARTS }),
      );
      expect(machine).toEqual((await fit(folder, { ...options, name: "mine" })).machine);
      expect(machine.recoater.direction).toBe("+y");
      expect(backgrounds).toEqual([await readGreyImage(join(folder, "frames", "1.png"))]);

      rmSync(join(folder, "new", "mine.backgrounds"), { recursive: true });
      const moved = await planBuild(await loadScenario({ machine: profile, parts: PARTS }));
      expect([moved.backgrounds, moved.notes[0]]).toEqual([
        undefined,
        expect.stringContaining("mine.backgrounds"),
      ]);

      writeFileSync(profile, "edited");
      await expect(fitFolder(folder, options)).rejects.toThrow("--force");
      expect(readFileSync(profile, "utf8")).toBe("edited");
      await fitFolder(folder, { ...options, force: true });
      expect(readFileSync(profile, "utf8")).toContain("mine");
      const frame = join(folder, "frames", "1.png");
      await expect(fitFolder(folder, { out: frame, force: true })).rejects.toThrow("cannot be a profile");
    },
  );

  test("stray, broken, blank and odd-sized files are named and skipped", async () => {
    const { folder } = await record("untidy", { layers: 3, phase: "recoat" });
    const blank = (side) =>
      encodeGrey({ width: side, height: side, data: new Uint8Array(side * side) }, "png");
    save(join(folder, "frames", "notes.txt"), "powder lot 7");
    save(join(folder, "frames", "4.png"), "cut short");
    save(join(folder, "frames", "0.png"), await blank(40));
    save(join(folder, "frames", "5.png"), await blank(SIDE));
    const { frames, notes } = await fit(folder);
    expect(frames.fitted).toEqual(["1.png", "2.png", "3.png"]);
    for (const name of ["0.png", "4.png", "5.png"]) expect(notes.join()).toContain(name);
    await expect(fit(folder, { corners: [0, 0, 20, 0, 20, 20, 0, 20] })).rejects.toThrow("fits no profile");
    await expect(fit(join(folder, "frames", "4.png"))).rejects.toThrow("cannot be read");
    await expect(fit(join(folder, "frames", "5.png"))).rejects.toThrow("no patch of clean powder");
  });

  test("frames that disagree are all fitted, and said to", async () => {
    const { folder } = await record("mixed", { layers: 4, phase: "recoat" });
    const look = { ...LOOK, powder: { ...LOOK.powder, grain: 0.06 } };
    const other = await record("coarser", { look, layers: 1, phase: "recoat" });
    save(join(folder, "frames", "2.png"), readFileSync(join(other.folder, "frames", "1.png")));
    const { frames, notes } = await fit(folder);
    expect(frames.checked).toEqual([]);
    expect(notes.join()).toContain("differ from the rest");
  });
});
