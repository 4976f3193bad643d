import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { checkDocumentOutput, encodeFramePng, InputError, writeOutput } from "@bedtwin/scene";
import { fitMachine, type FitOptions, type MachineFit, MOST_BACKGROUNDS } from "./fit-machine.ts";
import { FIT_TOLERANCE, type LookComparison, worstError } from "./measure/look.ts";
import { profileText } from "./profile-text.ts";
import { drawSideBySide } from "./side-by-side.ts";

export interface FitFolderOptions extends FitOptions {
  /** The profile to write: JSON if it ends in `.json`, else YAML. */
  out: string;
  /** Replace the profile, its picture and its backgrounds if they exist. */
  force?: boolean;
}

export interface FitReport extends Pick<MachineFit, "frames" | "metal" | "measures" | "notes"> {
  profile: string;
  picture: string;
  /** The folder of real frames that the profile draws on, if there were clean ones. */
  backgrounds: string | null;
  /** Whether every measure is within 15%, and those that are not. */
  matched: boolean;
  missed: (keyof LookComparison)[];
}

/** Fits a machine to real frames, and writes its profile with a side-by-side picture. */
export async function fitFolder(source: string, options: FitFolderOptions): Promise<FitReport> {
  const { out: profile, force = false } = options;
  const { name, format, picture, write } = checkDocumentOutput(profile, force, {
    what: "a profile",
    example: "machine.yaml",
    pictureSuffix: "side-by-side",
  });

  const folder = join(dirname(profile), `${name}.backgrounds`);
  if (existsSync(folder) && !force)
    throw new InputError(
      "output-exists",
      `${folder} exists. Choose another name, or replace it with --force.`,
    );

  const fit = await fitMachine(source, { name, ...options });
  const { frames, metal, measures, notes } = fit;
  const backgrounds = fit.backgrounds.length > 0 ? folder : null;
  const machine = backgrounds ? { ...fit.machine, background: basename(folder) } : fit.machine;
  await write(profileText(machine, format), await drawSideBySide(fit));
  for (let index = 0; index < MOST_BACKGROUNDS; index++) {
    const file = join(folder, `background-${index + 1}.png`);
    if (index < fit.backgrounds.length)
      await writeOutput(file, encodeFramePng(fit.backgrounds[index]), force);
    else await rm(file, { force: true });
  }
  const missed = (Object.keys(measures) as FitReport["missed"]).filter(
    (measure) => worstError(measures, [measure]) > FIT_TOLERANCE,
  );
  return {
    profile,
    picture,
    backgrounds,
    frames,
    metal,
    measures,
    matched: missed.length === 0,
    missed,
    notes,
  };
}
