import { createRequire } from "node:module";
import type * as NapiImage from "@napi-rs/image";
import type sharp from "sharp";

let loading: Promise<typeof sharp> | undefined;

/** Loads sharp on first use, since its native library is slow to load and much of this package does without. */
export function loadSharp(): Promise<typeof sharp> {
  loading ??= import("sharp").then((module) => module.default);
  return loading;
}

/** Loaded on first use too. */
export function loadNapiImage(): typeof NapiImage {
  return createRequire(import.meta.url)("@napi-rs/image");
}
