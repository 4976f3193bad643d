import type { Incident, InspectedFrame, Inspection, InspectOptions } from "@bedtwin/monitor";
import { Command, Option } from "commander";
import { numberIn, numberList, policyOption } from "../flags.ts";
import { type JsonFlag, log, report } from "../output.ts";

export function inspect(): Command {
  return new Command("inspect")
    .description("Analyse recorded frames")
    .argument("<folder>", "a folder of PNG, JPEG or TIFF frames, or one frame")
    .addOption(
      new Option("--phase <phase>", "after which step the frames were taken")
        .choices(["exposure", "recoat"])
        .makeOptionMandatory(),
    )
    .option("--reference <dir>", "the planned layers, paired by file name or else by layer; or one for all")
    .option("--masks <dir>", "write each frame's melted metal here, as a PNG")
    .option("--bed-mm <n>", "the bed's width", numberIn({ min: 1, max: 5000 }), 250)
    .addOption(new Option("--recoat-axis <axis>", "the recoater's travel").choices(["x", "y"]).default("x"))
    .option("--corners <x,y,...>", "the bed's four corners in pixels, clockwise from top left", numberList)
    .addOption(new Option("--calibration <file>", "a file from `bedtwin calibrate`").conflicts("corners"))
    .option("--model <name|file>", "an ONNX model in place of the shipped one")
    .addOption(policyOption())
    .action(async (folder: string, flags: InspectOptions & JsonFlag) => {
      const { inspectFolder } = await import("@bedtwin/monitor");
      const inspection = await inspectFolder(folder, flags);
      for (const note of inspection.notes) log(note);
      report(flags, inspection, asText);
    });
}

interface Column {
  title: string;
  cell: (frame: InspectedFrame) => string;
  numeric?: boolean;
}

const PART_COLUMNS: Column[] = [
  { title: "Parts", numeric: true, cell: ({ parts }) => `${parts.length}` },
  { title: "Area mm²", numeric: true, cell: ofParts((part) => part.areaMm2, sum, 1) },
  { title: "Planned", numeric: true, cell: ofParts((part) => part.referenceAreaMm2, sum, 1) },
  { title: "Max off mm", numeric: true, cell: ofParts((part) => part.centroidDistanceMm, Math.max, 2) },
  { title: "Min match", numeric: true, cell: ofParts((part) => part.match, Math.min, 2) },
];

function asText({ frames, incidents }: Inspection): string {
  const columns: Column[] = [
    { title: "Layer", numeric: true, cell: ({ layer }) => `${layer}` },
    { title: "File", cell: ({ file }) => file.replaceAll(/\p{Cc}/gu, "?") },
    ...(frames.some(({ parts }) => parts.length > 0) ? PART_COLUMNS : []),
    { title: "Verdict", cell: verdictOf },
    { title: "Reason", cell: reasonOf },
  ];
  const cells = columns.map(({ title, cell, numeric }) => {
    const texts = [title, ...frames.map(cell)];
    const width = texts.reduce((widest, text) => Math.max(widest, text.length), 0);
    return texts.map((text) => (numeric ? text.padStart(width) : text.padEnd(width)));
  });
  const rows = cells[0].map((_, row) =>
    cells
      .map((column) => column[row])
      .join("  ")
      .trimEnd(),
  );

  const verdicts = frames.map(verdictOf);
  const counts = [...new Set(verdicts)].map(
    (verdict) => `${verdicts.filter((each) => each === verdict).length} ${verdict}`,
  );
  return [
    ...rows,
    "",
    ...incidents.filter(({ action }) => action !== "continue").flatMap(incidentLines),
    `${frames.length} ${frames.length === 1 ? "frame" : "frames"}: ${counts.join(", ")}.`,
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
