import { loadScenario, predict } from "@bedtwin/synth-data";
import { BRIDGE } from "../packages/synth-data/test/nist-bridge.ts";
import { bedtwin, inScratch, saved } from "./command.ts";
import { elapsedMs, type Row, row } from "./row.ts";

/** A ledge on supports, and a gusset that carries itself, with about 150,000 voxels of 1 mm. */
const BRACKET = {
  shape: "profile",
  pointsMm: [
    [0, 0],
    [30, 0],
    [55, 25],
    [100, 25],
    [100, 40],
    [15, 40],
    [15, 60],
    [0, 60],
  ],
  depthMm: 35,
};

const CASES = [
  { size: "", part: BRIDGE, what: "NIST's bridge at 0.5 mm", goalS: 5 },
  { size: "-large", part: BRACKET, what: "a 100 × 35 × 60 mm bracket on supports at 1 mm", goalS: 20 },
];

/**
 * Risk, distortion and remedies. No free program gives these, so the baselines are goals; `warp` compares the solve with
 * CalculiX. Each runs once, since the library keeps what it has solved.
 */
export async function benchPredict(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { size, part, what, goalS } of CASES) {
    const scenario = { parts: [part] };
    const { ms, peakMb } = await inScratch((folder) =>
      bedtwin(["predict", saved(folder, "part", scenario), "--json"], { watch: true }),
    );
    const libraryMs = await elapsedMs(async () => predict(await loadScenario(scenario)));
    const goal = { peer: `the goal of ${goalS} s`, peerMs: 1000 * goalS, target: 1 };
    rows.push(
      row({
        name: `predict${size}`,
        ...goal,
        oursMs: ms,
        detail: `the whole command for ${what}, in ${peakMb.toFixed(0)} MB`,
      }),
      row({ name: `predict${size}-library`, ...goal, oursMs: libraryMs, detail: `predict() for ${what}` }),
    );
  }
  return rows;
}
