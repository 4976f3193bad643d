import { existsSync, statSync } from "node:fs";
import { referencesIn, Store } from "@bedtwin/monitor";
import { InputError } from "@bedtwin/scene";
import type { FolderFlags } from "../fit/sample.ts";
import { readHealthyFrames } from "./healthy-frames.ts";
import { readLabelledFrames } from "./labelled-frames.ts";
import { readClassMap } from "./labels/classes.ts";
import { isLabelFile, labelFilesOf } from "./labels/files.ts";
import { findLabels } from "./labels/formats.ts";
import { isZip, whileUnzipped } from "./labels/unzip.ts";
import type { RealSource } from "./real-frames.ts";
import { readStoredFrames } from "./stored-frames.ts";

export interface SourceOptions extends FolderFlags {
  /** The frames' labels, if they lie apart from them: a folder, a zip, a COCO file or YOLO's `data.yaml`. */
  labels?: string;
  /** Our class for each of theirs: as `theirs=ours,…`, a YAML or JSON file, or an object. */
  classes?: string | Record<string, string>;
  /** Of a store, take these builds as free of defects, in place of its reviews. */
  healthy?: readonly number[];
}

/** Whether a path is a store or has labels. Anything else is a folder of frames, with references or without. */
export async function hasLabels(path: string, { labels }: SourceOptions): Promise<boolean> {
  if (labels !== undefined || isZip(path) || isLabelFile(path) || Store.isIn(path)) return true;
  if (!existsSync(path) || !statSync(path).isDirectory() || referencesIn(path)) return false;
  return (await findLabels(await labelFilesOf(path), () => {})) !== undefined;
}

/** Reads a store, a labelled set or a folder of healthy frames. Either of the last two may be in a zip. */
export async function readSource(
  path: string,
  options: SourceOptions,
  note: (text: string) => void,
): Promise<RealSource> {
  if (Store.isIn(path)) {
    const { healthy = [] } = options;
    const store = Store.existing(path);
    const sets = await readStoredFrames(store, healthy, note).finally(() => store.close());
    return { path, kind: healthy.length > 0 ? "healthy" : "reviewed", sets };
  }
  return whileUnzipped([path, options.labels], note, async ([frames, labels], tell): Promise<RealSource> => {
    const isPlain = !(await hasLabels(frames!, options));
    if (isPlain) return { path, kind: "healthy", sets: await readHealthyFrames(frames!, options, tell) };
    const images = await findLabels(await labelFilesOf(frames!, labels), tell);
    if (!images) {
      const formats = "Give PNG masks, a COCO file or YOLO's text files";
      throw new InputError("no-labels", `${labels ?? frames} holds no labels. ${formats}.`);
    }
    const classes = await readClassMap(options.classes);
    return { path, kind: "labelled", sets: await readLabelledFrames(images, classes, options, tell) };
  });
}

/** An option that nothing would use means that the labels were not found, and faulty frames would be learnt as healthy. */
export function checkSourceOptions(
  sources: readonly RealSource[],
  { classes, healthy }: SourceOptions,
): void {
  if (classes !== undefined && !sources.some(({ kind }) => kind === "labelled"))
    throw new InputError(
      "no-labels",
      "--classes is given, but no labels were found. Name them with --labels.",
    );
  if (healthy?.length && !sources.some(({ path }) => Store.isIn(path)))
    throw new InputError("no-store", "--healthy names builds of a store. Give the store's folder too.");
}
