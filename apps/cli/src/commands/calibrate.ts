import type { CalibrateFolderOptions, CalibrationReport } from "@bedtwin/monitor";
import { Command, InvalidArgumentError, Option } from "commander";
import { numberIn, numberList } from "../flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { progressLine } from "../progress-line.ts";
import { recoatAxisOption } from "../settings-flags.ts";

export function calibrate(): Command {
  return new Command("calibrate")
    .description("Calibrate a camera from photos of a dot board and the plate")
    .argument("<folder>", "photos of a 7×7 dot board in many poses, and one of the bare plate")
    .requiredOption(
      "--out <file>",
      "the calibration: YAML, or JSON if it ends in .json; a picture goes beside it",
    )
    .addOption(lengths("--bed-mm <width[,depth]>", "the bed's size", 1).makeOptionMandatory())
    .addOption(
      lengths(
        "--hole-inset-mm <x[,y]>",
        "from the bed's edges to the centre of each mounting hole",
        -500,
      ).default([12, 12], "12"),
    )
    .addOption(
      new Option(
        "--corners <x,y,...>",
        "the bed's four corners in pixels, clockwise from top left, in place of the holes",
      )
        .argParser(numberList)
        .conflicts("holeInsetMm"),
    )
    .addOption(recoatAxisOption())
    .option("--no-lens", "take the lens to be perfect, so that no dot board is needed")
    .option("--force", "replace the calibration and its picture if they exist")
    .action(async (folder: string, flags: CalibrateFolderOptions & JsonFlag) => {
      const { calibrateFolder } = await import("@bedtwin/monitor");
      const { commandLine } = await import("@bedtwin/scene");
      const progress = progressLine();
      const onPhoto = (file: string): void => progress.show(`Looking at ${file}`);
      const result = await calibrateFolder(folder, { ...flags, onPhoto }).finally(progress.clear);
      for (const { file, reason } of result.skipped) log(`Skipped ${file}: ${reason}.`);
      for (const note of result.notes) log(note);
      const next = commandLine("monitor", "FOLDER", "--calibration", result.file);
      report(flags, result, () => `${asText(result)} Then watch with:\n  ${next}`);
    });
}

/** A flag that takes a length for x and y, or one for both. */
function lengths(flag: string, description: string, min: number): Option {
  return new Option(flag, description).argParser((text) => {
    const [x, y = x, ...more] = text.split(/[,x×]/).map(numberIn({ min, max: 2000 }));
    if (more.length > 0) throw new InvalidArgumentError("Expected one number, or two with a comma between.");
    return [x, y];
  });
}

function asText({ file, picture, calibration, mmPerPx, lens, plate }: CalibrationReport): string {
  const residual = (fit: { residualPx: number; residualMm: number }): string =>
    `residual ${fit.residualPx.toFixed(3)} px, ${fit.residualMm.toFixed(3)} mm`;
  return [
    `Camera       ${calibration.widthPx}×${calibration.heightPx}, ${mmPerPx.toFixed(3)} mm a pixel`,
    lens
      ? `Lens         ${lens.boards.length} boards, ${residual(lens)}; uncertain by at most ${lens.uncertaintyMm.toFixed(3)} mm on the bed`
      : "Lens         taken to be perfect",
    plate
      ? `Perspective  4 holes of ${plate.holeDiameterMm.toFixed(1)} mm in ${plate.files.join(", ")}, ${residual(plate)}`
      : "Perspective  from the given corners",
    `Wrote ${file}. Check the bed's outline in ${picture}.`,
  ].join("\n");
}
