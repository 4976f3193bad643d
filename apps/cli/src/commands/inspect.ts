import type { Incident, InspectedFrame, Inspection, InspectOptions } from "@bedtwin/monitor";
import { plural } from "@bedtwin/scene/words";
import { Command, Option } from "commander";
import {
  annotationOption,
  bedMmOption,
  cornersOption,
  layerRange,
  modelOption,
  phaseOption,
  policyOption,
  recoatAxisOption,
} from "../flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { progressLine } from "../progress.ts";
import { table } from "../table.ts";

export function inspect(): Command {
  return new Command("inspect")
    .description("Judge recorded frames, and store nothing")
    .argument("<folder>", "a folder of PNG, JPEG or TIFF frames, one frame, or a Peregrine HDF5 file")
    .addOption(phaseOption("after which step the frames were taken").makeOptionMandatory())
    .option("--reference <dir>", "the planned layers, paired by file name or else by layer; or one for all")
    .option("--layout <file>", "how references in colour pack their part ids, in YAML or JSON")
    .option("--masks <dir>", "write each frame's melted metal here, as a PNG")
    .option("--layers <n|a-b>", "only this layer, or those from the first to the last", layerRange)
    .addOption(bedMmOption())
    .addOption(recoatAxisOption())
    .addOption(cornersOption())
    .addOption(new Option("--calibration <file>", "a file from `bedtwin calibrate`").conflicts("corners"))
    .addOption(modelOption())
    .addOption(policyOption())
    .addOption(annotationOption())
    .action(async (folder: string, flags: InspectOptions & JsonFlag, command: Command) => {
      const { inspectFolder } = await import("@bedtwin/monitor");
      // An HDF5 file's own settings come before the defaults, though not before the user's.
      const given = Object.entries(flags).filter(
        ([name]) => command.getOptionValueSource(name) !== "default",
      );
      const progress = progressLine();
      const inspection = await inspectFolder(folder, {
        ...Object.fromEntries(given),
        phase: flags.phase,
        onFrame: (index, count) => progress.show(`Frame ${index + 1} of ${count}`),
      }).finally(progress.clear);
      for (const note of inspection.notes) log(note);
      report(flags, inspection, asText);
    });
}

interface Column {
  title: string;
  cell: (frame: InspectedFrame) => string;
}

const PART_COLUMNS: Column[] = [
  { title: "Parts", cell: ({ parts }) => `${parts.length}` },
  { title: "Area mm²", cell: ofParts((part) => part.areaMm2, sum, 1) },
  { title: "Planned", cell: ofParts((part) => part.referenceAreaMm2, sum, 1) },
  { title: "Max off mm", cell: ofParts((part) => part.centroidDistanceMm, Math.max, 2) },
  { title: "Min match", cell: ofParts((part) => part.match, Math.min, 2) },
];

function asText({ frames, incidents }: Inspection): string {
  const columns: Column[] = [
    { title: "Layer", cell: ({ layer }) => `${layer}` },
    { title: "File", cell: ({ file }) => file },
    ...(frames.some(({ parts }) => parts.length > 0) ? PART_COLUMNS : []),
    { title: "Verdict", cell: verdictOf },
    { title: "Reason", cell: reasonOf },
  ];
  const rows = table(
    columns.map(({ title }) => title),
    frames.map((frame) => columns.map(({ cell }) => cell(frame))),
  );
  const verdicts = frames.map(verdictOf);
  const counts = [...new Set(verdicts)].map(
    (verdict) => `${verdicts.filter((each) => each === verdict).length} ${verdict}`,
  );
  return [
    ...rows,
    "",
    ...incidents.filter(({ action }) => action !== "continue").flatMap(incidentLines),
    `${plural(frames.length, "frame")}: ${counts.join(", ")}.`,
  ].join("\n");
}

function incidentLines({ id, firstLayer, lastLayer, action, reason, suggestion }: Incident): string[] {
  const when = firstLayer === lastLayer ? `layer ${firstLayer}` : `layers ${firstLayer}-${lastLayer}`;
  return [`Incident ${id}, ${when}, ${action}: ${reason}`, `  ${suggestion}`, ""];
}

function verdictOf({ judged, action }: InspectedFrame): string {
  return judged ? action : "unjudged";
}

function reasonOf({ reason, defects, incidents }: InspectedFrame): string {
  if (incidents.length === 0) return "";
  const kinds = [...new Set(defects.map(({ kind }) => kind))];
  return defects.length > 1 ? `${reason} (${defects.length} defects: ${kinds.join(", ")})` : reason;
}

/** A cell that sums up one metric over a frame's parts. */
function ofParts(
  metric: (part: InspectedFrame["parts"][number]) => number | null,
  combine: (a: number, b: number) => number,
  digits: number,
): Column["cell"] {
  return ({ parts }) => {
    const values = parts.flatMap((part) => metric(part) ?? []);
    return values.length === 0 ? "-" : values.reduce((a, b) => combine(a, b)).toFixed(digits);
  };
}

function sum(a: number, b: number): number {
  return a + b;
}
