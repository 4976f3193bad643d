import { ALLOYS, planBuild } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { loadScenario } from "../src/index.ts";
import { greatestMm, solveDistortion } from "../src/mechanics/distortion.ts";
import { voxelise } from "../src/mechanics/voxels.ts";

const arch = {
  shape: "profile",
  pointsMm: [
    [0, 0],
    [5, 0],
    [5, 30],
    [20, 45],
    [35, 30],
    [35, 0],
    [40, 0],
    [40, 60],
    [0, 60],
  ],
  depthMm: 6,
  supports: "none",
};

// The figures are from solving every layer on all the layers below it.
test.each([
  ["an arch that closes far above its feet", arch, 1.506],
  ["a tall column", { shape: "box", sizeMm: [12, 12, 80] }, 0.078],
])("solving only near the top gives the distortion of %s", async (_, part, expectedMm) => {
  const plan = await planBuild(await loadScenario({ parts: [part] }));
  const distortion = solveDistortion(voxelise(plan.isolate(1), 1), ALLOYS.IN625);
  expect(Math.abs(greatestMm(distortion) / expectedMm - 1)).toBeLessThan(0.02);
});
