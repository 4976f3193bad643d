import { existsSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { InputError } from "@bedtwin/scene";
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
  if (name === "" || /^\.(png|jpe?g|tiff?)$/i.test(ext) || /[/\\]$/.test(profile) || isFolder(profile)) {
    throw new InputError("bad-output", `"${profile}" cannot be a profile. Name a file such as machine.yaml.`);
  }
  const picture = join(dir, `${name}.side-by-side.png`);
  const taken = [profile, picture].find((path) => existsSync(path));
  if (taken && !force) {
    throw new InputError(
      "output-exists",
      `${taken} exists. Choose another name, or replace it with --force.`,
    );
  }

  const fit = await fitMachine(source, { name, ...options });
  const drawn = await drawSideBySide(fit);
  await write(profile, profileText(fit.machine, ext.toLowerCase() === ".json" ? "json" : "yaml"), force);
  await write(picture, drawn, force);
  const { frames, metal, measures, notes } = fit;
  return { profile, picture, frames, metal, measures, matched: worstError(measures) <= FIT_TOLERANCE, notes };
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

async function write(path: string, content: string | Uint8Array, force: boolean): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: force ? "w" : "wx" });
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code;
    throw new InputError("bad-output", `Cannot write ${path} (${why}). Choose another place.`, { cause });
  }
}
