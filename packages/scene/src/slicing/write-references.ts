import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import pLimit from "p-limit";
import { InputError } from "../errors.ts";
import { listLayerImages } from "../image/layer-folder.ts";
import { encodeIdPng } from "../image/png.ts";
import { SUPPORTS_FOLDER } from "../image/reference-layer.ts";
import { mapSpans, SUPPORT } from "../masks/spans.ts";
import type { Pictures } from "./stack.ts";

/** Layers being written at once: as many as Node has threads for. */
const LANES = 4;

export interface WrittenReferences {
  /** Of the layers, how many have an image in `supports`, and how many show nothing at all. */
  withSupports: number;
  blank: number;
}

/**
 * Writes `layer-00001.png` and so on, with any supports under the same names in the subfolder `supports`. The
 * folder may hold images only if they are these very ones, so nothing is overwritten and two models never mix.
 */
export async function writeReferences(
  pictures: Pictures,
  layers: readonly number[],
  folder: string,
): Promise<WrittenReferences> {
  const pathsOf = (layer: number): string[] =>
    ["", SUPPORTS_FOLDER].map((subfolder) =>
      join(folder, subfolder, `layer-${String(layer).padStart(5, "0")}.png`),
    );
  const taken = (path: string): InputError =>
    new InputError("folder-taken", `${path} is not an image of this slicing; name a new or empty folder`);

  const folders = [folder, join(folder, SUPPORTS_FOLDER)].filter((path) => existsSync(path));
  const present = new Set((await Promise.all(folders.map(listLayerImages))).flat().map(({ path }) => path));
  const ours = new Set(layers.flatMap(pathsOf));
  for (const path of present) if (!ours.has(path)) throw taken(path);

  const written: WrittenReferences = { withSupports: 0, blank: 0 };
  const { width, height } = pictures.grid;
  const folderMade = new Map<string, Promise<unknown>>();
  const save = async (path: string, png: Uint8Array): Promise<void> => {
    if (present.has(path)) {
      if (!(await readFile(path)).equals(png)) throw taken(path);
      return;
    }
    if (!folderMade.has(dirname(path)))
      folderMade.set(dirname(path), mkdir(dirname(path), { recursive: true }));
    await folderMade.get(dirname(path));
    await writeFile(path, png, { flag: "wx" });
  };
  const saveLayer = async (layer: number): Promise<void> => {
    const [partsPath, supportsPath] = pathsOf(layer);
    const spans = pictures.reference(layer);
    const parts = mapSpans(spans, (value) => (value < SUPPORT ? value : 0));
    const supports = mapSpans(spans, (value) => (value < SUPPORT ? 0 : value - SUPPORT));
    if (spans.length === 0) written.blank++;
    if (supports.length > 0) written.withSupports++;
    else if (present.has(supportsPath)) throw taken(supportsPath);
    await save(partsPath, await encodeIdPng(parts, width, height));
    if (supports.length > 0) await save(supportsPath, await encodeIdPng(supports, width, height));
  };

  // What is there is compared before anything is added to it.
  const isPresent = (layer: number): boolean => pathsOf(layer).some((path) => present.has(path));
  try {
    await inLanes(layers.filter(isPresent), saveLayer);
    await inLanes(
      layers.filter((layer) => !isPresent(layer)),
      saveLayer,
    );
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (!syscall || code === "ENOSPC") throw cause;
    throw new InputError("bad-folder", `${folder} cannot be written to (${code}); name another folder`, {
      cause,
    });
  }
  return written;
}

/** A failure drops the layers that are still waiting. */
async function inLanes(layers: number[], task: (layer: number) => Promise<void>): Promise<void> {
  const limit = pLimit(LANES);
  await limit.map(layers, task).finally(limit.clearQueue);
}
