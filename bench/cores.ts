import { bedtwin, inScratch } from "./command.ts";
import type { Row } from "./row.ts";

/** Three quarters of two cores. */
const TARGET = 1.5;

const COMMANDS = [
  "run healthy --layers 200",
  "dataset --count 1000 --workers 2 --out set",
  "validate quick --workers 2",
];

/** CPU time over wall time, of whole commands. */
export async function benchCores(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const line of COMMANDS) {
    const args = line.split(" ");
    const { ms, cpuMs } = await inScratch((folder) => bedtwin(args, { folder }));
    const detail = `${line} takes ${(ms / 1000).toFixed(1)} s, and ${(cpuMs / 1000).toFixed(1)} s of CPU time`;
    rows.push({ name: `cores-${args[0]}`, peer: "one busy core", ratio: cpuMs / ms, target: TARGET, detail });
  }
  return rows;
}
