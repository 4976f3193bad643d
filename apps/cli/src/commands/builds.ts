import { pipeline } from "node:stream/promises";
import type { BuildQuery, Incident, Store, StoredBuild } from "@bedtwin/monitor";
import { byteSize } from "@bedtwin/scene/words";
import { Command } from "commander";
import { storeOption } from "../flags.ts";
import { type JsonFlag, report } from "../output.ts";
import { printable, table } from "../table.ts";

interface Flags extends JsonFlag, BuildQuery {
  store: string;
}

type Listed = Pick<
  StoredBuild,
  | "id"
  | "originalId"
  | "source"
  | "startedAt"
  | "endedAt"
  | "outcome"
  | "live"
  | "lastLayer"
  | "model"
  | "policy"
> &
  Pick<StoredBuild["job"], "name" | "machine" | "layerCount" | "parts"> & { incidents: Incident[] };

export function builds(): Command {
  return new Command("builds")
    .description("List and search the stored builds, or show one")
    .argument("[build]", "an id, a job's name or latest")
    .option("--job <text>", "whose job's name holds this")
    .option("--date <date>", "started on this day, or in this month or year, such as 2026-03-14 or today")
    .option("--since <date>", "started then or later; 7d is seven days ago")
    .option("--until <date>", "started then or earlier")
    .option("--part <id|text>", "with this part")
    .option("--kind <kind>", "with an incident of this kind; on that part, if one is given")
    .addOption(storeOption())
    .action(async (typed: string | undefined, flags: Flags) => {
      const { resolveBuild, searchBuilds, Store } = await import("@bedtwin/monitor");
      const store = Store.existing(flags.store);
      try {
        if (typed !== undefined) return await show(store, resolveBuild(store, typed), flags);
        const found = searchBuilds(store, flags).map((build) => listed(store, build));
        report(flags, { builds: found }, () => listText(found) || `No build in ${flags.store} matches.`);
      } finally {
        store.close();
      }
    });
}

function listed(store: Store, build: StoredBuild): Listed {
  const { job, printer: _, extraRevision: __, ...record } = build;
  const { name, machine, layerCount, parts } = job;
  return {
    ...record,
    name,
    machine,
    layerCount: Math.max(layerCount, record.lastLayer),
    parts,
    incidents: store.incidents(build.id),
  };
}

function listText(found: Listed[]): string {
  const rows = found.map((build) => [
    build.id,
    build.name,
    localTime(build.startedAt),
    `${build.lastLayer}/${build.layerCount}`,
    stateOf(build),
    build.policy?.name ?? "",
    [...new Set(build.incidents.map(({ kind }) => kind))].join(", "),
  ]);
  return rows.length > 0
    ? table(["Id", "Job", "Started", "Last layer", "State", "Policy", "Incidents"], rows).join("\n")
    : "";
}

async function show(store: Store, build: StoredBuild, flags: Flags): Promise<void> {
  const record = {
    ...listed(store, build),
    setups: store.setups(build.id),
    operatorActions: store.operatorActions(build.id),
    framesKept: store.pictures.usage(build.id),
  };
  if (flags.json)
    return pipeline(withResults(record, store.eachResult(build.id)), process.stdout, { end: false });
  const {
    id,
    name,
    source,
    startedAt,
    lastLayer,
    layerCount,
    setups,
    incidents,
    operatorActions,
    framesKept,
  } = record;
  const section = (titles: string[], rows: (string | number)[][]): string[] =>
    rows.length > 0 ? ["", ...table(titles, rows)] : [];
  report(flags, record, () =>
    [
      printable(`Build ${id}: ${name}, ${stateOf(record)}, layer ${lastLayer} of ${layerCount}`),
      printable(`Started ${localTime(startedAt)}, from ${source}`),
      `Frames kept: ${framesKept.moments} (${byteSize(framesKept.bytes)})`,
      ...section(
        ["After layer", "Model", "SHA-256", "Policy"],
        setups.map(({ afterLayer, model, policy }) => [
          afterLayer,
          model.name,
          model.sha256?.slice(0, 12) ?? "",
          policy.name,
        ]),
      ),
      ...section(
        ["Incident", "Kind", "Layers", "Parts", "Action", "Reason"],
        incidents.map((each) => [
          each.id,
          each.kind,
          [...new Set([each.firstLayer, each.lastLayer])].join("-"),
          each.parts.join(","),
          each.action,
          each.reason,
        ]),
      ),
      ...section(
        ["Time", "Layer", "Operator"],
        operatorActions.map(({ at, layer, action, part, dose, exposure }) => [
          localTime(at),
          layer,
          `${action} ${part ?? dose ?? exposure ?? ""}`,
        ]),
      ),
    ].join("\n"),
  );
}

/** One JSON document in pieces, since a tall build's results may not fit in a string. */
function* withResults(record: object, results: Iterable<object>): Generator<string, void> {
  yield `${JSON.stringify(record).slice(0, -1)},"results":[`;
  let comma = "";
  for (const result of results) {
    yield comma + JSON.stringify(result);
    comma = ",";
  }
  yield "]}\n";
}

function stateOf({ originalId, live, outcome }: Listed): string {
  if (originalId !== null) return `reanalysis of ${originalId}`;
  return outcome ?? (live ? "live" : "no end seen");
}

/** As `--date` takes it. */
function localTime(iso: string): string {
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace("T", " ");
}
