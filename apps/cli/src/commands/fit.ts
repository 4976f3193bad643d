import { plural } from "@bedtwin/scene/words";
import type { FitFolderOptions, FitReport, LookComparison } from "@bedtwin/training";
import { Command } from "commander";
import { type JsonFlag, log, report } from "../output.ts";
import { withFrameFlags } from "../settings-flags.ts";

export function fit(): Command {
  const command = new Command("fit")
    .description("Write a machine profile whose frames look like real ones")
    .argument("<folder>", "a folder of frames, or one frame")
    .requiredOption(
      "--out <file>",
      "the profile: YAML, or JSON if it ends in .json; a picture goes beside it",
    )
    .option("--model <name|file>", "an ONNX model that finds the metal where there are no references")
    .option("--force", "replace the profile, its picture and its backgrounds if they exist")
    .action(async (folder: string, flags: FitFolderOptions & JsonFlag) => {
      const { fitFolder } = await import("@bedtwin/training");
      const result = await fitFolder(folder, flags);
      for (const note of result.notes) log(note);
      report(flags, result, asText);
    });
  return withFrameFlags(command);
}

const percent = (share: number): string => `${(100 * share).toFixed(share < 0.1 ? 2 : 1)}%`;

const ROWS: Record<keyof LookComparison, [title: string, show: (value: number) => string]> = {
  grainStrength: ["Grain strength", percent],
  grainSizePx: ["Grain size", (size) => `${size.toFixed(2)} px`],
  lightingRange: ["Lighting range", percent],
  partContrast: ["Part contrast", (contrast) => contrast.toFixed(2)],
  partSaturated: ["  saturated", percent],
  partTexture: ["  texture", percent],
  partStripes: ["  stripes", percent],
};

const METAL: Record<FitReport["metal"], string> = {
  references: "Metal was measured through the references.",
  model: "Metal was measured through the model's masks; check them in the picture, or give --reference.",
  default:
    "No metal was measured, so the default is kept. To fit it, give frames after exposure and --reference.",
};

function asText({ profile, picture, frames, backgrounds, metal, measures, missed }: FitReport): string {
  const line = (title: string, ...cells: string[]): string =>
    title.padEnd(14) + cells.map((cell) => cell.padStart(11)).join("");
  const rows = Object.entries(ROWS).flatMap(([measure, [title, show]]) => {
    const match = measures[measure as keyof LookComparison];
    if (!match) return [];
    const { real, twin, error } = match;
    return line(
      title,
      show(real),
      show(twin),
      error === null ? "-" : `${error < 0 ? "" : "+"}${(100 * error).toFixed(1)}%`,
    );
  });
  const titles = missed.map((measure) => ROWS[measure][0].replace(/^ +/, "part ").toLowerCase());
  const { found, fitted, checked } = frames;
  const against = checked.length > 0 ? `checked on ${checked.length} more` : "checked on the same";
  return [
    line("", "Real", "Twin", "Off by"),
    ...rows,
    "",
    `Fitted to ${fitted.length} of ${plural(found, "frame")}, and ${against}.`,
    METAL[metal],
    ...(missed.length > 0
      ? [`Not matched within 15%: ${titles.join(", ")}. Frames from one healthy build fit best.`]
      : []),
    `Wrote ${profile} and ${picture}.`,
    ...(backgrounds
      ? [`It draws on the real frames in ${backgrounds}. Delete any that shows a defect.`]
      : []),
  ].join("\n");
}
