import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { InputError } from "@bedtwin/scene";
import { openSegmenter } from "./onnx-segmenter.ts";
import type { Segmenter } from "./segmenter.ts";

const SHIPPED = "bedtwin";

/** The runtime does not give a closed model's memory back, so the shipped one is opened once in a process. */
let shipped: Promise<Segmenter> | undefined;

/** The shipped model, or the one in an ONNX file. */
export function loadSegmenter(nameOrFile: string = SHIPPED): Promise<Segmenter> {
  if (nameOrFile !== SHIPPED) return loadFile(nameOrFile, nameOrFile);
  return (shipped ??= loadFile(SHIPPED, createRequire(import.meta.url).resolve("#model")));
}

async function loadFile(name: string, path: string): Promise<Segmenter> {
  const model = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    const why = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[cause.code!] ?? cause.message;
    const next = `Give the path of an ONNX file, or "${SHIPPED}" for the shipped model.`;
    throw new InputError("model-not-found", `Cannot read the model ${name}: ${why}. ${next}`, { cause });
  });
  return openSegmenter(name, model);
}
