import { ALLOYS, planBuild } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { box, meshXml, modelXml, threeMf } from "../../scene/test/geometry/meshes.ts";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { distortedVtu, fitStrain, loadScenario, predict } from "../src/index.ts";
import { assessRisk } from "../src/predict/risk.ts";
import { build, smallMachine, statesOf } from "./builds.ts";
import { BRIDGE, CUT_TO_MM, MEASURED_MM, RIDGES_X_MM } from "./nist-bridge.ts";

const scenarioOf = (parts, more = {}) => loadScenario({ machine: smallMachine(), parts, ...more });
const predictionOf = async (parts, options = {}) =>
  predict(await scenarioOf(parts), { voxelMm: 2, ...options });
const wall = (rotateDeg) => ({ shape: "box", sizeMm: [40, 1, 30], rotateDeg });
const slope = (deg) => ({
  shape: "profile",
  pointsMm: [
    [0, 0],
    [6, 0],
    [6 + 8 / Math.tan((deg * Math.PI) / 180), 8],
    [0, 8],
  ],
  depthMm: 6,
  supports: "none",
});

async function riskOf(part) {
  const plan = await planBuild(await scenarioOf([part]));
  return assessRisk(plan, plan.parts[0]);
}

test.each(["IN625", "15-5 PH"])("%s gives the rise of NIST's bridge to 0.012 mm rms", async (material) => {
  const rises = RIDGES_X_MM.map((xMm, at) => ({ xMm, riseMm: MEASURED_MM[material][at] }));
  const fit = await fitStrain(await scenarioOf([BRIDGE], { material }), { cutMm: CUT_TO_MM, rises });
  expect(fit.voxelMm).toBe(0.5);
  expect(fit.rmsMm).toBeLessThan(0.012);
  expect(fit.alloy.strain / ALLOYS[material].strain).toBeCloseTo(1, 2);
});

test("a rise in the wrong unit, or a cut through the whole cantilever, is refused", async () => {
  const fit = async (cutMm, riseMm) =>
    fitStrain(await scenarioOf([BRIDGE]), { cutMm, rises: [{ xMm: 0, riseMm }], voxelMm: 2 });
  await expect(fit(56, 1276)).rejects.toThrow(/in millimetres/);
  await expect(fit(75, 1.276)).rejects.toThrow(/frees the whole part/);
});

test("pins and walls bend as beam theory says, however they lie on the voxels", async () => {
  const cantileverUm = (forceN, heightMm, momentMm4) =>
    (1000 * forceN * heightMm ** 3) / (3 * 205_000 * momentMm4);
  const onBase = {
    shape: "group",
    bodies: [
      { shape: "box", sizeMm: [40, 40, 10] },
      { shape: "box", sizeMm: [1, 1, 40], offsetMm: [0, 0, 10] },
    ],
  };
  const cases: [object, number][] = [
    [{ shape: "box", sizeMm: [1, 1, 60] }, cantileverUm(1, 60, 1 / 12)],
    [{ shape: "cylinder", diameterMm: 3, heightMm: 45 }, cantileverUm(3, 45, (Math.PI * 3 ** 4) / 64)],
    [wall(90), cantileverUm(40, 30, 40 / 12)],
    [onBase, cantileverUm(1, 40, 1 / 12)],
  ];
  for (const [part, theoryUm] of cases) {
    expect(Math.abs((await riskOf(part)).bladeDeflectionUm / theoryUm - 1)).toBeLessThan(0.1);
  }
});

test("a wall's risk rises as it turns across the stroke, and turning it back is suggested", async () => {
  const turned = await Promise.all([0, 45, 90].map((deg) => riskOf(wall(deg))));
  expect(turned.map(({ risk }) => risk)).toEqual(["low", "marginal", "high"]);
  const [{ hazard, suggestion }] = (await predictionOf([wall(90)])).parts;
  expect(hazard).toMatchObject({
    cause: "thin-wall",
    atMm: [expect.closeTo(40, 0), expect.closeTo(40, 0), expect.anything()],
  });
  expect((await riskOf(wall(suggestion.change.rotateDeg))).risk).toBe("low");
});

test("45° is safe, 30° marginal and 20° fails, in the prediction as in the build", async () => {
  const slopes = await Promise.all([45, 30, 20].map((deg) => riskOf(slope(deg))));
  expect(slopes.map(({ risk }) => risk)).toEqual(["low", "marginal", "high"]);
  const builds = await Promise.all([45, 30, 20].map((deg) => build({ parts: [slope(deg)] })));
  expect(builds.flatMap(statesOf)).toEqual(["sound", "flawed", "damaged"]);
  expect((await predictionOf([slope(20)])).parts[0].suggestion).toEqual({
    change: { supports: "auto", supportAngleDeg: 45 },
    risk: "low",
  });
});

test("the load on supports grows with the part that they hold, and a part on the plate has none", async () => {
  const loadOf = async (sizeMm, raiseMm = 3) =>
    (await riskOf({ shape: "box", sizeMm, raiseMm })).supportLoadN;
  const [thin, thick] = [await loadOf([60, 6, 1]), await loadOf([60, 6, 10])];
  expect(thin).toBeGreaterThan(0);
  expect(thick).toBeGreaterThan(thin);
  // No support holds more than its strength: a tenth of 205 GPa at a strain of 0.3%, or 61.5 MPa.
  expect(thick).toBeLessThan(61.5 * 60 * 6);
  expect(await loadOf([20, 6, 4], 0)).toBeNull();
});

test("a file's grid of thin walls holds a block down as generated supports do", async () => {
  const wallOf = (from, to) => [
    [
      [...from, 0],
      [...to, 0],
      [...to, 4],
    ],
    [
      [...from, 0],
      [...to, 4],
      [...from, 4],
    ],
  ];
  const walls = [
    ...Array.from({ length: 31 }, (_, x) => wallOf([x, 0], [x, 10])),
    ...Array.from({ length: 11 }, (_, y) => wallOf([0, y], [30, y])),
  ].flat();
  const objects = `<object id="1">${meshXml(box([30, 10, 6], [0, 0, 4]))}</object><object id="2" type="support">${meshXml(walls)}</object>`;
  const file = threeMf(modelXml(objects, '<item objectid="1"/><item objectid="2"/>'));
  const own = await riskOf({ file: `${scratchFolder({ "a.3mf": file })}/a.3mf` });
  const generated = await riskOf({ shape: "box", sizeMm: [30, 10, 6], raiseMm: 4 });
  expect(own.risk).toBe("low");
  expect(own.supportLoadN / generated.supportLoadN).toBeCloseTo(1, 0);
});

test("distortion follows the strain, not the part's place or turn, and is written at the part's place", async () => {
  const bar = { shape: "box", sizeMm: [40, 8, 6] };
  const files: string[] = [];
  const { parts } = await predictionOf(
    [
      { ...bar, at: [30, 10] },
      { ...bar, at: [60, 50], rotateDeg: 90 },
      { ...bar, at: [25, 70], energy: 2 },
    ],
    { onDistorted: (part) => void files.push([...distortedVtu(part)].join("")) },
  );
  expect(parts[1].distortionMm).toBe(parts[0].distortionMm);
  expect(parts[2].distortionMm).toBeCloseTo(2 * parts[0].distortionMm, 6);
  const bytes = Buffer.from(/Name="points"[^>]*>([^<]*)/.exec(files[1])[1], "base64");
  const ys = new Float32Array(new Uint8Array(bytes.subarray(4)).buffer).filter((_, at) => at % 3 === 1);
  expect([Math.min(...ys), Math.max(...ys)]).toEqual([expect.closeTo(30, 0), expect.closeTo(70, 0)]);
});

test("a part past the limit gets larger voxels, and the result says so", async () => {
  const { parts, notes } = await predictionOf([{ shape: "box", sizeMm: [20, 20, 10] }], {
    voxelMm: 1,
    mostVoxels: 1000,
  });
  expect(parts[0].voxelMm).toBe(2);
  expect(notes[0]).toMatch(/past the limit of 1,000 voxels.*solved at 2 mm/);
});
