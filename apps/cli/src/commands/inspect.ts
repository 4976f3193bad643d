import type { Incident, InspectedFrame, Inspection, InspectOptions } from "@bedtwin/monitor";
import { plural } from "@bedtwin/scene/words";
import { Command } from "commander";
import { layerRangeParser } from "../flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { withFrameFlags, withJudgeFlags } from "../settings-flags.ts";
import { progressLine } from "../progress-line.ts";
import { table } from "../table.ts";

export function inspect(): Command {
  const command = new Command("inspect")
    .description("Judge recorded frames, and store nothing")
    .argument("<folder>", "a folder of frames, one frame, or a Peregrine HDF5 file")
    .option("--masks <dir>", "write each frame's melted metal here, as a PNG")
    .option("--layers <n|a-b>", "only this layer, or those from the first to the last", layerRangeParser)
    .action(async (folder: string, flags: InspectOptions & JsonFlag) => {
      const { inspectFolder } = await import("@bedtwin/monitor");
      const progress = progressLine();
      const inspection = await inspectFolder(folder, {
        ...flags,
        onFrame: (index, count) => progress.show(`Frame ${index + 1} of ${count}`),
      }).finally(progress.clear);
      for (const note of inspection.notes) log(note);
      report(flags, inspection, asText);
    });
  return withJudgeFlags(withFrameFlags(command));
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

function asText({ phase, frames, incidents }: Inspection): string {
  const columns: Column[] = [
    { title: "Layer", cell: ({ layer }) => `${layer}` },
    ...(phase ? [] : [{ title: "After", cell: (frame: InspectedFrame) => frame.phase }]),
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
  const hasSeveralJobs = frames.some(({ job }) => job !== frames[0].job);
  const jobOf = new Map(frames.flatMap((frame) => frame.incidents.map((id) => [id, frame.job] as const)));
  return [
    ...rows,
    "",
    ...incidents
      .filter(({ action }) => action !== "continue")
      .flatMap((incident) => incidentLines(incident, hasSeveralJobs ? jobOf.get(incident.id) : undefined)),
    `${plural(frames.length, "frame")}: ${counts.join(", ")}.`,
  ].join("\n");
}

function incidentLines(
  { id, firstLayer, lastLayer, action, reason, suggestion }: Incident,
  job?: string,
): string[] {
  const when = firstLayer === lastLayer ? `layer ${firstLayer}` : `layers ${firstLayer}-${lastLayer}`;
  return [`Incident ${id}, ${job ? `${job}, ` : ""}${when}, ${action}: ${reason}`, `  ${suggestion}`, ""];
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
