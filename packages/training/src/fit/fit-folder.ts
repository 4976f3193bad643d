import { checkDocumentOutput } from "@bedtwin/scene";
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
  const { name, format, picture, write } = checkDocumentOutput(profile, force, {
    what: "a profile",
    example: "machine.yaml",
    pictureSuffix: "side-by-side",
  });

  const fit = await fitMachine(source, { name, ...options });
  await write(profileText(fit.machine, format), await drawSideBySide(fit));
  const { frames, metal, measures, notes } = fit;
  return { profile, picture, frames, metal, measures, matched: worstError(measures) <= FIT_TOLERANCE, notes };
}
