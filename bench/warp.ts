import { ALLOYS, planBuild } from "@bedtwin/scene";
import { loadScenario } from "@bedtwin/synth-data";
import {
  type Distortion,
  greatestMm,
  solveDistortion,
} from "../packages/synth-data/src/mechanics/distortion.ts";
import { voxelise, type Voxels } from "../packages/synth-data/src/mechanics/voxels.ts";
import { BRIDGE, CUT_TO_MM } from "../packages/synth-data/test/nist-bridge.ts";
import { cutInCalculix } from "./peers/calculix.ts";
import { elapsedMs, interleavedMs, medianMs, type Row, row } from "./row.ts";

/** CalculiX takes many minutes at 0.5 mm, where our lead is larger. */
const VOXEL_MM = 1;
const ROUNDS = 3;

/** Each side builds NIST's bridge from the same voxels, layer by layer, and cuts its legs, on one thread. */
export async function benchWarp(): Promise<Row[]> {
  const [voxels, fine] = [await voxelsOf(BRIDGE, VOXEL_MM), await voxelsOf(BRIDGE, 0.5)];
  const solve = (of = voxels): Distortion => solveDistortion(of, ALLOYS.IN625, { cutToMm: CUT_TO_MM });
  const ours = solve();
  let difference = NaN;
  const peer = (): void => {
    const displacementMm = cutInCalculix(voxels, ALLOYS.IN625, CUT_TO_MM);
    difference = Math.abs(greatestMm(ours) / greatestMm({ ...ours, displacementMm }) - 1);
    if (!(difference < 0.01)) throw new Error("The two solvers disagree, so their times cannot be compared");
  };
  const [oursMs, peerMs] = await interleavedMs(
    ROUNDS,
    () => medianMs(3, solve),
    () => elapsedMs(peer),
  );
  const fineMs = await elapsedMs(() => solve(fine));
  return [
    row({
      name: "warp",
      peer: "CalculiX",
      target: 50,
      oursMs,
      peerMs,
      detail: `NIST's bridge in ${ours.mesh.elementCount} voxels of ${VOXEL_MM} mm, tips within ${(100 * difference).toFixed(1)}%; ours takes ${fineMs.toFixed(0)} ms at 0.5 mm`,
    }),
  ];
}

/** Time for each voxel, of a part against one with ten times the height or half the voxels' size. */
export async function benchWarpGrowth(): Promise<Row[]> {
  const column = (heightMm: number): Promise<Voxels> =>
    voxelsOf({ shape: "box", sizeMm: [12, 12, heightMm] }, 1);
  return [
    await growth("warp-height", "a column ten times as tall", await column(30), await column(300)),
    await growth(
      "warp-fineness",
      "the bridge at 0.5 mm, not 1 mm",
      await voxelsOf(BRIDGE, 1),
      await voxelsOf(BRIDGE, 0.5),
    ),
  ];
}

async function growth(name: string, what: string, ...sizes: Voxels[]): Promise<Row> {
  const counts: number[] = [];
  const timers = sizes.map(
    (voxels, at) => () =>
      elapsedMs(() => (counts[at] = solveDistortion(voxels, ALLOYS.IN625).mesh.elementCount)),
  );
  const [smallMs, oursMs] = await interleavedMs(ROUNDS, ...timers);
  const detail = `${what}: ${counts[1]} voxels, where ${counts[0]} take ${smallMs.toFixed(0)} ms`;
  const peerMs = (smallMs * counts[1]) / counts[0];
  return row({ name, peer: "itself with fewer voxels, in proportion", target: 0.8, oursMs, peerMs, detail });
}

async function voxelsOf(part: object, voxelMm: number): Promise<Voxels> {
  return voxelise((await planBuild(await loadScenario({ parts: [part] }))).isolate!(1)!, voxelMm);
}
