import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { InputError } from "@bedtwin/scene";
import { chosenDevice } from "./device.ts";
import { openSegmenter } from "./open-model.ts";
import type { Segmenter } from "./segmenter.ts";
import { THRESHOLDS } from "./thresholds.ts";

export const DEFAULT_MODEL = "bedtwin";

/** Each is a file in the `models` folder. */
const NETWORKS = [DEFAULT_MODEL, "xception-unet", "squeezenet", "squeezenet-single", "squeezenet-pruned"];

export const MODEL_NAMES = [...NETWORKS, ...Object.keys(THRESHOLDS)];

/** The runtime does not give a closed model's memory back, so a shipped one is opened once in a process. */
const shipped = new Map<string, Promise<Segmenter>>();

/** The name of a built-in model, however it was typed. Anything else names a file. */
export function builtInModel(nameOrFile: string): string | undefined {
  return MODEL_NAMES.find((name) => name === nameOrFile.toLowerCase());
}

/** A threshold is a model with no file. */
export function isThreshold(nameOrFile: string): boolean {
  return Object.hasOwn(THRESHOLDS, nameOrFile.toLowerCase());
}

/** A built-in model, or the one in an ONNX file. */
export async function loadSegmenter(nameOrFile: string = DEFAULT_MODEL, device?: string): Promise<Segmenter> {
  const name = builtInModel(nameOrFile);
  const load = async (): Promise<Segmenter> =>
    openSegmenter(name ?? nameOrFile, await readModelFile(nameOrFile), device);
  if (name === undefined) return load();
  if (isThreshold(name)) return THRESHOLDS[name];
  const key = `${name} ${chosenDevice(device)}`;
  if (!shipped.has(key)) shipped.set(key, load());
  return shipped.get(key)!;
}

export function readModelFile(nameOrFile: string): Promise<Uint8Array> {
  const name = NETWORKS.find((each) => each === builtInModel(nameOrFile));
  const path = name ? createRequire(import.meta.url).resolve(`#models/${name}.onnx`) : nameOrFile;
  return readFile(path).catch((cause: NodeJS.ErrnoException) => {
    const why = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[cause.code!] ?? cause.message;
    const names = builtInModel(nameOrFile) ? NETWORKS : MODEL_NAMES;
    const next = `Give the path of an ONNX file, or a built-in name: ${names.join(", ")}.`;
    throw new InputError("model-not-found", `Cannot read the model ${nameOrFile}: ${why}. ${next}`, {
      cause,
    });
  });
}
