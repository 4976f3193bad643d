import { mkdirSync, statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { BedtwinError, encodeGrey, type GreyImage, InputError, loadSharp } from "@bedtwin/scene";
import type { NamedFrame } from "../sources/folder/read-names.ts";
import { isHdf5 } from "../sources/peregrine/peregrine-file.ts";

/** Tells our masks from a user's own, which often have the very same names. */
const STAMP =
  '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">' +
  '<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="bedtwin inspect"/>' +
  "</rdf:RDF></x:xmpmeta>";

/** Makes the folder, and says where each frame's mask will go: not among the inputs, and over nothing but earlier masks. */
export async function planMaskFiles(
  folder: string,
  frames: readonly NamedFrame[],
  inputs: string[],
): Promise<Map<NamedFrame, string>> {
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
  const targets = frames.map(({ name, layer, phase }) => {
    const { dir, name: bare } = parse(name);
    const stem = join(dir, isHdf5(name) ? `${bare}_${String(layer).padStart(5, "0")}` : bare);
    const isShared = stems.has(stem.toLowerCase());
    stems.add(stem.toLowerCase());
    return join(folder, `${isShared ? (isHdf5(name) ? `${stem}_${phase}` : name) : stem}.png`);
  });

  const taken = new Set([...new Set([...inputs, ...inputs.map((path) => dirname(path))])].map(identityOf));
  taken.delete(undefined);
  const clash = [...new Set(targets.map((path) => dirname(path))), ...targets].find((path) =>
    taken.has(identityOf(path)),
  );
  if (clash !== undefined) {
    throw new InputError(
      "masks-over-input",
      `${clash} holds frames or references. Choose another folder for the masks.`,
    );
  }
  for (const path of targets) {
    if (!(await isFree(path))) {
      throw new InputError(
        "output-exists",
        `${path} exists, and is not a mask from bedtwin inspect. Choose another folder for the masks.`,
      );
    }
  }
  for (const inner of new Set(targets.map((path) => dirname(path)))) mkdirSync(inner, { recursive: true });
  return new Map(frames.map((frame, at) => [frame, targets[at]]));
}

async function isFree(path: string): Promise<boolean> {
  // A run that was interrupted may have left an empty file.
  if (!statSync(path, { throwIfNoEntry: false })?.size) return true;
  const sharp = await loadSharp();
  return readFile(path)
    .then(async (bytes) => (await sharp(bytes).metadata()).xmpAsString === STAMP)
    .catch(() => false);
}

export async function writeMask(path: string, mask: GreyImage): Promise<void> {
  await writeFile(path, await encodeGrey(mask, "png", undefined, STAMP)).catch(
    (cause: NodeJS.ErrnoException) => {
      const message = `Cannot write ${path} (${cause.code}). Check the folder's permissions and the free space.`;
      throw new BedtwinError("write-failed", message, { cause });
    },
  );
}

/** The same for every name of one file, through links and differences of case. */
function identityOf(path: string): string | undefined {
  const file = statSync(path, { bigint: true, throwIfNoEntry: false });
  return file && `${file.dev}:${file.ino}`;
}
