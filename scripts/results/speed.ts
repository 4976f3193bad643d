import type { Row } from "../../bench/row.ts";
import { code, table } from "../reference/markdown.ts";
import { stdoutOf } from "./stdout-of.ts";

const BENCHMARKS = [
  "segment",
  "verdict",
  "slice",
  "render",
  "dataset",
  "dataset-workers",
  "opcua",
  "observers",
  "loop",
  "viewer",
  "warp",
  "teach",
];
const OTHER_ROWS = ["opcua-jsj100", "observers-joined-max"];

/** The main row of each benchmark, which has the benchmark's own name, and a few others. */
export function speedTable(): string {
  const { rows, failures }: { rows: Row[]; failures: object[] } = JSON.parse(
    stdoutOf("--import", "tsx", "bench/main.ts", ...BENCHMARKS, "--json"),
  );
  if (failures.length > 0) throw new Error(`Some benchmarks could not run: ${JSON.stringify(failures)}`);
  const ms = (time = NaN): string => `${Number(time.toPrecision(3)).toLocaleString("en")} ms`;
  return table(
    ["Row", "bedtwin", "Alternative", "Ratio", "Target"],
    rows
      .filter(({ name }) => [...BENCHMARKS, ...OTHER_ROWS].includes(name))
      .map(({ name, oursMs, peerMs, peer, ratio, target }) => [
        code(name),
        ms(oursMs),
        `${ms(peerMs)}, ${peer}`,
        ratio.toFixed(ratio < 10 ? 2 : 1),
        target === null ? "" : `${target}: ${ratio >= target ? "met" : "**missed**"}`,
      ]),
  );
}
