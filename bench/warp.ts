import { ALLOYS, planBuild } from "@bedtwin/scene";
import { loadScenario } from "@bedtwin/synth-data";
import { greatestMm, solveDistortion } from "../packages/synth-data/src/mechanics/distortion.ts";
import { voxelise } from "../packages/synth-data/src/mechanics/voxels.ts";
import { BRIDGE, CUT_TO_MM } from "../packages/synth-data/test/nist-bridge.ts";
import { cutInCalculix } from "./peers/calculix.ts";
import { medianMs, type Row, row } from "./row.ts";

/** CalculiX takes many minutes at 0.5 mm, where our lead is larger. */
const VOXEL_MM = 1;

/** Each side builds NIST's bridge from the same voxels, layer by layer, and cuts its legs, on one thread. */
export async function benchWarp(): Promise<Row[]> {
  const bridge = (await planBuild(await loadScenario({ parts: [BRIDGE] }))).isolate!(1)!;
  const [voxels, fine] = [voxelise(bridge, VOXEL_MM), voxelise(bridge, 0.5)];
  const solve = (of = voxels): ReturnType<typeof solveDistortion> =>
    solveDistortion(of, ALLOYS.IN625, { cutToMm: CUT_TO_MM });

  const start = performance.now();
  const displacementMm = cutInCalculix(voxels, ALLOYS.IN625, CUT_TO_MM);
  const peerMs = performance.now() - start;
  const ours = solve();
  const difference = Math.abs(greatestMm(ours) / greatestMm({ ...ours, displacementMm }) - 1);
  if (!(difference < 0.01)) throw new Error("The two solvers disagree, so their times cannot be compared");
  const fineMs = await medianMs(1, () => solve(fine));
  return [
    row({
      name: "warp",
      peer: "CalculiX",
      target: 50,
      oursMs: await medianMs(5, solve),
      peerMs,
      detail: `NIST's bridge in ${ours.mesh.elementCount} voxels of ${VOXEL_MM} mm, tips within ${(100 * difference).toFixed(1)}%; ours takes ${fineMs.toFixed(0)} ms at 0.5 mm`,
    }),
  ];
}
