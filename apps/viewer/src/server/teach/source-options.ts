import { copyFile, mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { few, InputError } from "@bedtwin/scene";
import type { TrainOptions } from "@bedtwin/training";
import type { Uploads } from "../twin/uploads.ts";
import type { TeachingSource } from "./api.ts";

/** What `trainModel` is told of a source. Uploads are gathered in folders within `scratch`. */
export async function sourceOptions(
  source: TeachingSource,
  { store, uploads, scratch }: { store: string; uploads: Uploads; scratch: string },
): Promise<Partial<TrainOptions>> {
  if (source.kind === "reviews") return { builds: [store] };
  if (source.kind === "healthy-build") return { builds: [store], healthy: [source.build] };
  const gather = async (keys: string[], name: string): Promise<string> => {
    const folder = join(scratch, name);
    await mkdir(folder);
    const names = keys.map((key) => basename(key));
    const twice = names.find((file, at) => names.indexOf(file) < at);
    if (twice)
      throw new InputError("repeated-file", `Two files are called ${twice}. Give their folders as one zip.`);
    if (keys.length > 1 && names.some(isZip))
      throw new InputError("bad-zip", `Give the ${name} as one zip, or as files with no zip among them.`);
    for (const [at, key] of keys.entries()) await copyFile(uploads.locate(key), join(folder, names[at]));
    return isZip(names[0]) ? join(folder, names[0]) : folder;
  };
  const { frames, labels, classes, phase, bedMm, recoatAxis, corners } = source;
  // As text, the class map could be taken for a file's path.
  const map = classes?.trim()
    ? Object.fromEntries((await import("@bedtwin/training")).pairsIn(classes))
    : undefined;
  return {
    builds: [await gather(frames, "frames")],
    labels: labels.length > 0 ? await gather(labels, "labels") : undefined,
    classes: map,
    phase,
    bedMm,
    recoatAxis,
    corners,
  };
}

export function describeSource(source: TeachingSource): string {
  if (source.kind === "reviews") return "The reviewed frames";
  if (source.kind === "healthy-build") return `Build ${source.build}, taken as healthy`;
  return few(
    [...source.frames, ...source.labels].map((key) => basename(key)),
    3,
  );
}

function isZip(name: string): boolean {
  return /\.zip$/i.test(name);
}
