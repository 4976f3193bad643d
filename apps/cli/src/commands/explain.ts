import type { ExplainOptions, Explanation } from "@bedtwin/training";
import { Command } from "commander";
import { type JsonFlag, log, report } from "../output.ts";
import { withFrameFlags } from "../settings-flags.ts";
import { table } from "../table.ts";

export function explain(): Command {
  const command = new Command("explain")
    .description("Show what a network sees in a frame, as heat maps")
    .argument("<frame>", "a PNG, JPEG, TIFF or BMP file")
    .option("--model <name|file>", "a built-in network, or a file from `bedtwin train` (default: bedtwin)")
    .option("--kind <kind>", "a kind of defect, or metal (default: each that is found)")
    .option(
      "--feature-map <name>",
      "for heat and sheet (default: the last for heat, first and middle for sheets)",
    )
    .option("--out <dir>", "where the pictures go", "./bedtwin-explain")
    .option("--force", "replace pictures that exist")
    .action(async (frame: string, flags: ExplainOptions & JsonFlag) => {
      const { explainFrame } = await import("@bedtwin/training");
      const explanation = await explainFrame(frame, flags);
      for (const note of explanation.notes) log(note);
      report(flags, explanation, asText);
    });
  return withFrameFlags(command);
}

function asText({ heatMaps, sheets }: Explanation): string {
  return [
    ...table(
      ["Heat map", "Found", "Highest score", "File"],
      heatMaps.map(({ kind, found, score, file }) => [kind, found ? "yes" : "no", score.toFixed(2), file]),
    ),
    "",
    ...table(
      ["Feature map", "Channels", "Inactive", "Slight", "File"],
      sheets.map(({ featureMap, channels, inactive, slight, file }) => [
        featureMap,
        channels,
        inactive,
        slight,
        file,
      ]),
    ),
  ].join("\n");
}
