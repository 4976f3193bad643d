import { once } from "node:events";
import { dirname, parse } from "node:path";
import type { Drill, DrillResult, DrillSummary, Rehearsal } from "@bedtwin/drills";
import { plural } from "@bedtwin/scene/words";
import { type Command, Option } from "commander";
import { numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { log, report } from "../output.ts";
import { progressLine } from "../progress-line.ts";
import { printable, table } from "../table.ts";
import { serveViewer, type ViewerFlags, viewerCommand } from "../viewer-flags.ts";

interface Flags extends ViewerFlags {
  list?: boolean;
  check?: number;
  results?: boolean;
  trainee?: string;
  csv?: string;
  out?: string;
  force?: boolean;
}

export function drill(): Command {
  const ofResults = (flags: string, help: string): Option =>
    new Option(flags, help).implies({ results: true });
  return viewerCommand("drill")
    .description("Train operators in the browser, and keep their results")
    .argument("[drills...]", "a built-in drill's name, a part's geometry file, or YAML files of your own")
    .addOption(
      new Option("--out <file>", "write a part's drill as YAML, to edit").conflicts([
        "list",
        "check",
        "results",
      ]),
    )
    .addOption(new Option("--list", "list the drills").conflicts(["check", "results"]))
    .addOption(
      new Option("--check [seeds]", "play each case from so many seeds, and print the best action")
        .preset("2")
        .argParser(numberIn({ min: 1, max: 1000, whole: true }))
        .conflicts("results"),
    )
    .option("--results", "print the results in the store")
    .addOption(ofResults("--trainee <name>", "only this trainee's results"))
    .addOption(ofResults("--csv <file>", "write the results as CSV"))
    .option("--force", "replace the CSV or YAML file if it exists")
    .action(async (sources: string[], flags: Flags) => {
      const { builtInDrill, checkDrill, readDrill, readDrills, drillSummaryOf } =
        await import("@bedtwin/drills");
      const isFile = (source: string): boolean => !builtInDrill(source);
      // Results need only a drill's name, and outlive its file.
      if (flags.results) return results(sources, flags);
      if (flags.out !== undefined) return write(sources, flags.out, flags);
      const named: Drill[] = [];
      for (const source of sources)
        named.push(await readDrill(source, isFile(source) || flags.check ? checkDrill : undefined));
      const files = sources.filter(isFile);
      const all = await readDrills(files);
      if (flags.list)
        return report(flags, { drills: all.map(drillSummaryOf) }, ({ drills }) => listText(drills));
      if (flags.check) return check(named.length > 0 ? named : all, flags);
      return serve(named, files, flags);
    });
}

async function serve(named: Drill[], files: string[], flags: Flags): Promise<void> {
  const interrupted = once(interruption(), "abort");
  const { store } = flags;
  const viewer = await serveViewer(flags, { drills: files, isForTrainees: true });
  const one = named.length === 1 ? named[0] : undefined;
  const url = `${viewer.url}#/drills${one ? `/take/${encodeURIComponent(one.name)}` : ""}`;
  const what = one ? `“${printable(one.title)}” is` : "The drills are";
  report(
    flags,
    { url, store, drill: one?.name ?? null },
    () => `${what} at ${url}\nResults are kept in ${store}`,
  );
  await interrupted;
  await viewer.close();
  log("The drills have stopped.");
}

async function write(sources: string[], file: string, flags: Flags): Promise<void> {
  const { partDrillYaml } = await import("@bedtwin/drills");
  const { checkOutputs, commandLine, InputError, isGeometryFile, writeOutput } =
    await import("@bedtwin/scene");
  const { force = false } = flags;
  if (sources.length !== 1 || !isGeometryFile(sources[0]) || !/\.ya?ml$/i.test(file))
    throw new InputError(
      "bad-flags",
      "--out takes one part and a YAML file: bedtwin drill part.stl --out part.yaml",
    );
  checkOutputs([file], force);
  await writeOutput(file, await partDrillYaml(sources[0], dirname(file)), force);
  report(
    flags,
    { file },
    () => `Wrote ${file}. Try its cases with:\n  ${commandLine("drill", file, "--check")}`,
  );
}

function listText(drills: DrillSummary[]): string {
  const rows = drills.map(({ name, kind, minutes, title }) => [name, kind, minutes, title]);
  return table(["Name", "Kind", "Minutes", "Title"], rows).join("\n");
}

async function check(drills: Drill[], flags: Flags): Promise<void> {
  const { rehearse } = await import("@bedtwin/drills");
  const seeds = Array.from({ length: flags.check! }, (_, at) => at + 1);
  const progress = progressLine();
  const rehearsals: (Rehearsal & { drill: string })[] = [];
  for (const each of drills) {
    for await (const rehearsal of rehearse(each, seeds)) {
      rehearsals.push({ drill: each.name, ...rehearsal });
      progress.show(`${printable(each.name)}: case ${rehearsal.case}, seed ${rehearsal.seed}`);
    }
  }
  progress.clear();
  const rows = rehearsals.map(({ drill: name, case: index, seed, firstSign, best, goodParts, scores }) => [
    name,
    index,
    seed,
    firstSign ? `${firstSign.sign} in layer ${firstSign.layer}` : "nothing",
    best || "do nothing",
    `${goodParts.alone} → ${goodParts.best}`,
    scores.idle,
    scores.late,
    scores.abort,
  ]);
  const titles = [
    "Drill",
    "Case",
    "Seed",
    "First sign",
    "Best action",
    "Good parts",
    "Idle",
    "Late",
    "Abort",
  ];
  const key =
    "Idle, Late and Abort are the scores for never acting, acting a layer late, and aborting at the first sign.";
  report(flags, { rehearsals }, () =>
    rows.length > 0
      ? [...table(titles, rows), key].join("\n")
      : "Every case of the quiz shows plainly in a frame.",
  );
}

async function results(sources: string[], flags: Flags): Promise<void> {
  const { builtInDrill, DrillResults, resultsCsv } = await import("@bedtwin/drills");
  const { checkOutputs, writeOutput } = await import("@bedtwin/scene");
  const { store, trainee, csv, force = false } = flags;
  const names = sources.map((source) => builtInDrill(source) ?? parse(source).name);
  const found = new DrillResults(store)
    .list(trainee)
    .filter((each) => names.length === 0 || names.includes(each.drill));
  if (csv !== undefined) {
    checkOutputs([csv], force);
    await writeOutput(csv, resultsCsv(found), force);
  }
  report(flags, { results: found }, () => {
    if (csv !== undefined) return `Wrote ${plural(found.length, "result")} to ${csv}`;
    return found.length > 0 ? resultsText(found) : `${store} holds no such results.`;
  });
}

function resultsText(found: DrillResult[]): string {
  const rows = found.map(
    ({ endedAt, trainee, drill: name, help, verdict, score, partsSaved, hoursSaved }) => [
      endedAt.slice(0, 16).replace("T", " "),
      trainee,
      name,
      help ? "on" : "off",
      verdict,
      score ?? "",
      partsSaved ?? "",
      hoursSaved?.toFixed(1) ?? "",
    ],
  );
  const titles = ["Ended (UTC)", "Trainee", "Drill", "Help", "Result", "Score", "Parts saved", "Hours saved"];
  return table(titles, rows).join("\n");
}
