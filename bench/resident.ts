import { execFileSync } from "node:child_process";

/** Of a process and its children. */
export function residentMb(own: number): number {
  return execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pid, parent]) => pid === own || parent === own)
    .reduce((sum, [, , kib]) => sum + (kib * 1024) / 1e6, 0);
}
