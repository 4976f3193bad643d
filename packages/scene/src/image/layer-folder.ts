import { readdir } from "node:fs/promises";
import { join, parse } from "node:path";
import { InputError } from "../errors.ts";
import { layerNumbers } from "./layer-names.ts";

export interface LayerImage {
  /** The name within the folder. */
  file: string;
  path: string;
  layer: number;
}

/** Hidden files and editors' locks are not images, whatever they end in. */
export function isImageName(file: string): boolean {
  return /^[^.~].*\.(png|jpe?g|tiff?|bmp)$/i.test(file);
}

/** Orders names as people do, with 2 before 10. */
export function sortNaturally(names: Iterable<string>): string[] {
  return [...names].sort().sort(new Intl.Collator("en", { numeric: true }).compare);
}

export function unreadableFolder(
  folder: string,
  { code }: NodeJS.ErrnoException,
  wanted = "PNG, JPEG, TIFF or BMP images",
): InputError {
  const problem = { ENOENT: "does not exist", ENOTDIR: "is a file" }[code!] ?? `cannot be read (${code})`;
  return new InputError("bad-folder", `${folder} ${problem}; name a folder of ${wanted}`);
}

/**
 * The images of a folder in layer order, which may be none. Layers come from the names. Images without a number
 * are strays where most have one; otherwise all count from 1 in the order of their names.
 */
export async function listLayerImages(folder: string): Promise<LayerImage[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((cause: NodeJS.ErrnoException) => {
    throw unreadableFolder(folder, cause);
  });
  const files = sortNaturally(
    entries.filter((entry) => !entry.isDirectory() && isImageName(entry.name)).map(({ name }) => name),
  );

  const numbers = layerNumbers(files.map((file) => parse(file).name));
  const mostlyNumbered = 2 * numbers.filter((number) => number !== undefined).length > files.length;
  const shift = numbers.includes(0) ? 1 : 0;
  return files
    .flatMap((file, index) => {
      const number = numbers[index];
      if (mostlyNumbered && number === undefined) return [];
      return { file, path: join(folder, file), layer: mostlyNumbered ? number! + shift : index + 1 };
    })
    .sort((a, b) => a.layer - b.layer);
}

/** Names the layers that a listing skips, and those that it has more than once, in a sentence each. */
export function describeLayerGaps(images: readonly Pick<LayerImage, "layer">[]): string[] {
  const missing: string[] = [];
  const repeated = new Set<string>();
  for (let index = 1; index < images.length; index++) {
    const [first, last] = [images[index - 1].layer + 1, images[index].layer - 1];
    if (first <= last) missing.push(first === last ? `${first}` : `${first}–${last}`);
    if (images[index].layer === images[index - 1].layer) repeated.add(`${images[index].layer}`);
  }
  const sentence = (lead: string, layers: string[]): string[] =>
    layers.length > 0
      ? [`${lead}: ${layers.slice(0, 10).join(", ")}${layers.length > 10 ? " and more" : ""}.`]
      : [];
  return [
    ...sentence("Layers with no image", missing),
    ...sentence("Layers with several images", [...repeated]),
  ];
}
