// Runs the benchmarks: each file here that exports a `benchX` function is one, named after the file.
// Usage: npm run -s bench -- [NAME...] [--json]
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { parse } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import type { Row } from "./row.ts";

interface Results {
  rows: Row[];
  /** The benchmarks that could not run, as when a peer is not installed. */
  failures: { name: string; error: string }[];
}

const here = new URL(".", import.meta.url);

function benchmarks(): string[] {
  return readdirSync(here)
    .filter((file) => file.endsWith(".ts"))
    .filter((file) => /^export (async )?function bench[A-Z]/m.test(readFileSync(new URL(file, here), "utf8")))
    .map((file) => parse(file).name);
}

async function runHere(name: string): Promise<Results> {
  console.error(`Running ${name} ...`);
  const rows: Row[] = [];
  try {
    const module: Record<string, () => Promise<Row[]>> = await import(`./${name}.ts`);
    for (const [key, bench] of Object.entries(module))
      if (/^bench[A-Z]/.test(key)) rows.push(...(await bench()));
    return { rows, failures: [] };
  } catch (error) {
    return { rows, failures: [{ name, error: (error as Error).message }] };
  }
}

/** In a process of its own, where no other benchmark has filled the heap or misled the compiler. */
function runApart(name: string): Results {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), name, "--json"];
  const { stdout, status, signal } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  const document = stdout.split("\n").findLast((line) => line.startsWith('{"rows":'));
  if (document) return JSON.parse(document) as Results;
  return { rows: [], failures: [{ name, error: `Its process died (${signal ?? `exit code ${status}`}).` }] };
}

function asText({ rows, failures }: Results): string {
  const width = Math.max(4, ...[...rows, ...failures].map(({ name }) => name.length));
  const line = (name: string, figures: string[], rest: string): string =>
    `${name.padEnd(width)}${figures.map((cell) => cell.padStart(9)).join("")}  ${rest}`;
  return [
    line("Name", ["Ours ms", "Peer ms", "Ratio", "Target", ""], "Peer"),
    ...rows.map(({ name, oursMs, peerMs, ratio, target, peer }) => {
      const times = [oursMs, peerMs].map((ms) => ms?.toFixed(1) ?? "-");
      const goal = target === null ? ["-", ""] : [`${target}`, ratio >= target ? "met" : "MISSED"];
      return line(name, [...times, ratio.toFixed(2), ...goal], peer);
    }),
    ...failures.map(({ name, error }) => line(name, [], `COULD NOT RUN: ${error}`)),
    "",
    "The ratio is the peer's figure over ours, so above 1 bedtwin is ahead.",
    "",
    ...rows.map(({ name, detail }) => line(name, [], detail)),
  ].join("\n");
}

const all = benchmarks();
const program = new Command("bench")
  .argument("[names...]", `any of ${all.join(", ")} (default: all)`)
  .option("--json", "print the rows as one JSON document")
  .parse();
const unknown = program.args.find((name) => !all.includes(name));
if (unknown !== undefined)
  program.error(`There is no benchmark "${unknown}". Choose from ${all.join(", ")}.`, { exitCode: 2 });

const names = program.args.length > 0 ? program.args : all;
const each = names.length === 1 ? [await runHere(names[0])] : names.map(runApart);
const results = {
  rows: each.flatMap(({ rows }) => rows),
  failures: each.flatMap(({ failures }) => failures),
};
console.log(program.opts().json ? JSON.stringify(results) : asText(results));
process.exitCode = results.failures.length > 0 ? 1 : 0;
