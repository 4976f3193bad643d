import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { InputError } from "@bedtwin/scene";
import { openSegmenter } from "./onnx-segmenter.ts";
import type { Segmenter } from "./segmenter.ts";
import { withSmallLumps } from "./small-lumps.ts";

export const SHIPPED_MODEL = "bedtwin";

/** The runtime does not give a closed model's memory back, so the shipped one is opened once in a process. */
let shipped: Promise<Segmenter> | undefined;

/** The shipped model, or the one in an ONNX file. */
export function loadSegmenter(nameOrFile: string = SHIPPED_MODEL): Promise<Segmenter> {
  const load = async (): Promise<Segmenter> =>
    withSmallLumps(await openSegmenter(nameOrFile, await readModelFile(nameOrFile)));
  return nameOrFile === SHIPPED_MODEL ? (shipped ??= load()) : load();
}

export function readModelFile(nameOrFile: string): Promise<Uint8Array> {
  const path = nameOrFile === SHIPPED_MODEL ? createRequire(import.meta.url).resolve("#model") : nameOrFile;
  return readFile(path).catch((cause: NodeJS.ErrnoException) => {
    const why = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[cause.code!] ?? cause.message;
    const next = `Give the path of an ONNX file, or "${SHIPPED_MODEL}" for the shipped model.`;
    throw new InputError("model-not-found", `Cannot read the model ${nameOrFile}: ${why}. ${next}`, {
      cause,
    });
  });
}
