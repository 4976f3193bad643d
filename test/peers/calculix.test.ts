import { ALLOYS, planBuild } from "@bedtwin/scene";
import { loadScenario } from "@bedtwin/synth-data";
import { expect, test } from "vitest";
import { cutInCalculix } from "../../bench/peers/calculix.ts";
import { greatestMm, solveDistortion } from "../../packages/synth-data/src/mechanics/distortion.ts";
import { voxelise } from "../../packages/synth-data/src/mechanics/voxels.ts";
import { BRIDGE, CUT_TO_MM } from "../../packages/synth-data/test/nist-bridge.ts";

const flaredTube = {
  shape: "cylinder",
  diameterMm: 16,
  topDiameterMm: 24,
  wallMm: 3,
  heightMm: 10,
  supports: "none",
};

test.each([
  ["NIST's bridge", BRIDGE, CUT_TO_MM],
  ["a flared tube", flaredTube, 14],
])("every node of %s moves as in CalculiX, to 1% of the most", async (_, part, cutToMm) => {
  const plan = await planBuild(await loadScenario({ parts: [part] }));
  const voxels = voxelise(plan.isolate(1), 2);
  const ours = solveDistortion(voxels, ALLOYS.IN625, { cutToMm });
  const theirs = cutInCalculix(voxels, ALLOYS.IN625, cutToMm);
  const displacementMm = theirs.map((mm, at) => mm - ours.displacementMm[at]);
  expect(greatestMm(ours)).toBeGreaterThan(0.05);
  expect(greatestMm({ ...ours, displacementMm }) / greatestMm(ours)).toBeLessThan(0.01);
});
