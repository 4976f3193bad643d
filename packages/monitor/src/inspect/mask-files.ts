import { mkdirSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { BedtwinError, encodeGrey, type GreyImage, InputError } from "@bedtwin/scene";
import type { PairedFrame } from "./pairing.ts";

/** Makes the folder, and says where each frame's mask will go. No mask may land on an input, or among them. */
export function planMaskFiles(folder: string, frames: readonly PairedFrame[]): string[] {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code;
    throw new InputError(
      "bad-folder",
      `Cannot make the folder ${folder} (${why}). Choose another for the masks.`,
    );
  }
  const stems = new Set<string>();
  const targets = frames.map(({ file }) => {
    const { name } = parse(file);
    const shared = stems.has(name.toLowerCase());
    stems.add(name.toLowerCase());
    return join(folder, `${shared ? file : name}.png`);
  });

  const inputs = frames.flatMap(({ path, reference }) => (reference ? [path, reference.path] : [path]));
  const taken = new Set([...new Set([...inputs, ...inputs.map((path) => dirname(path))])].map(identityOf));
  taken.delete(undefined);
  const clash = [folder, ...targets].find((path) => taken.has(identityOf(path)));
  if (clash !== undefined) {
    throw new InputError(
      "masks-over-input",
      `${clash} holds frames or references. Choose another folder for the masks.`,
    );
  }
  return targets;
}

export async function writeMask(path: string, mask: GreyImage): Promise<void> {
  await writeFile(path, await encodeGrey(mask, "png")).catch((cause: NodeJS.ErrnoException) => {
    const message = `Cannot write ${path} (${cause.code}). Check the folder's permissions and the free space.`;
    throw new BedtwinError("write-failed", message, { cause });
  });
}

/** The same for every name of one file, through links and differences of case. */
function identityOf(path: string): string | undefined {
  const file = statSync(path, { bigint: true, throwIfNoEntry: false });
  return file && `${file.dev}:${file.ino}`;
}
