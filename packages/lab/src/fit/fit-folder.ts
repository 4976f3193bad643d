import { join, parse } from "node:path";
import { checkOutputs, InputError, writeOutput } from "@bedtwin/scene";
import { fitMachine, type FitOptions, type MachineFit } from "./fit-machine.ts";
import { FIT_TOLERANCE, worstError } from "./measure/look.ts";
import { profileText } from "./profile-text.ts";
import { drawSideBySide } from "./side-by-side.ts";

export interface FitFolderOptions extends FitOptions {
  /** The profile to write: JSON if it ends in `.json`, else YAML. */
  out: string;
  /** Replace the profile and its picture if they exist. */
  force?: boolean;
}

export interface FitReport extends Pick<MachineFit, "frames" | "metal" | "measures" | "notes"> {
  profile: string;
  picture: string;
  /** Whether grain strength, grain size, lighting range and part contrast are all within 15%. */
  matched: boolean;
}

/** Fits a machine to real frames, and writes its profile with a side-by-side picture. */
export async function fitFolder(source: string, options: FitFolderOptions): Promise<FitReport> {
  const { out: profile, force = false } = options;
  const { dir, name, ext } = parse(profile);
  if (/^\.(png|jpe?g|tiff?)$/i.test(ext)) {
    throw new InputError("bad-output", `"${profile}" cannot be a profile. Name a file such as machine.yaml.`);
  }
  const picture = join(dir, `${name}.side-by-side.png`);
  checkOutputs([profile, picture], force);

  const fit = await fitMachine(source, { name, ...options });
  const drawn = await drawSideBySide(fit);
  await writeOutput(
    profile,
    profileText(fit.machine, ext.toLowerCase() === ".json" ? "json" : "yaml"),
    force,
  );
  await writeOutput(picture, drawn, force);
  const { frames, metal, measures, notes } = fit;
  return { profile, picture, frames, metal, measures, matched: worstError(measures) <= FIT_TOLERANCE, notes };
}
