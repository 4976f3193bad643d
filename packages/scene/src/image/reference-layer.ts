import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { combineSpans } from "../masks/combine.ts";
import { resampleReference } from "../masks/reshape.ts";
import { SUPPORT } from "../masks/spans.ts";
import type { BitLayout } from "./bit-layout.ts";
import { readReferenceImage, type ReferenceImage } from "./reference.ts";

/** A layer's supports have an image of the same name in this subfolder. */
export const SUPPORTS_FOLDER = "supports";

/** Reads one layer of a folder of references, with its supports if `writeReferences` gave it any. */
export async function readReferenceLayer(path: string, layout?: BitLayout): Promise<ReferenceImage> {
  const parts = await readReferenceImage(path, layout);
  const supportsPath = join(dirname(path), SUPPORTS_FOLDER, basename(path));
  if (!existsSync(supportsPath)) return parts;
  const supports = resampleReference(
    await readReferenceImage(supportsPath, layout),
    parts.width,
    parts.height,
  );
  const spans = combineSpans(
    parts.spans,
    supports,
    (part, support) => part || (support && support | SUPPORT),
  );
  return { ...parts, spans };
}
