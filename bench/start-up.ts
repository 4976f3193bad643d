import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { createProgram } from "../apps/cli/src/program.ts";
import { libraryEntries } from "../scripts/build/workspaces.ts";
import { DIST } from "./command.ts";
import { median, type Row, row } from "./row.ts";

const RUNS = 5;

export async function benchStartUp(): Promise<Row[]> {
  const cli = join(DIST, "cli.js");
  const helps = [[], ...createProgram().commands.map((command) => [command.name()])];
  const imports = ["index", ...Object.keys(libraryEntries)];
  const [bareMs, ...times] = medianTimes([
    ["-e", "0"],
    ...helps.map((command) => [cli, ...command, "--help"]),
    ...imports.map((name) => [join(DIST, `${name}.js`)]),
  ]);
  return [
    row({
      name: "help",
      peer: "twice a bare node",
      target: 1,
      oursMs: Math.max(...times.slice(0, helps.length)),
      peerMs: 2 * bareMs,
      detail: `the slowest --help, of bedtwin's own and that of its ${helps.length - 1} commands`,
    }),
    ...imports.map((name, at) =>
      row({
        name: `import-${name}`,
        peer: "a bare node",
        target: null,
        oursMs: times[helps.length + at],
        peerMs: bareMs,
        detail: `a process that only imports ${name === "index" ? "bedtwin" : `bedtwin/${name}`}`,
      }),
    ),
  ];
}

/** Of Node with each list of arguments. They take turns, so that a slow spell of the machine falls on all. */
function medianTimes(lines: string[][]): number[] {
  const rounds = Array.from({ length: RUNS }, () =>
    lines.map((args) => {
      const start = performance.now();
      const { status, stderr } = spawnSync(process.execPath, args);
      if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
      return performance.now() - start;
    }),
  );
  return lines.map((_, at) => median(rounds.map((round) => round[at])));
}
