import { statSync } from "node:fs";
import { InputError } from "../errors.ts";
import type { Point3 } from "../geometry/solid.ts";
import type { Grid, Point } from "../grid.ts";
import { uniteSpans } from "../masks/combine.ts";
import { NOTHING } from "../masks/spans.ts";
import { radians } from "../numbers.ts";
import { extentOf, sizeOf } from "./bounds.ts";
import { move, type PlacedPart } from "./place.ts";
import type { IsolatedPart, PartSlices } from "./plan.ts";
import { SolidBody } from "./solid-body.ts";
import { generateSupports } from "./supports.ts";

/** It is made from the model as it was loaded, so that no rounding tells two copies apart. */
export function isolatePart(placed: PlacedPart): IsolatedPart {
  const { spec, loaded } = placed;
  const scale = spec.scale ?? 1;
  const extent = extentOf(loaded);
  const corner = extent[0].map((mm) => mm * scale);
  const [widthMm, depthMm, heightMm] = sizeOf(extent).map((mm) => mm * scale);
  const [cos, sin] = [Math.cos(radians(spec.rotateDeg)), Math.sin(radians(spec.rotateDeg))];
  const originMm: Point = [
    placed.movedMm[0] + cos * corner[0] - sin * corner[1],
    placed.movedMm[1] + sin * corner[0] + cos * corner[1],
  ];
  return {
    key: keyOf(placed),
    sizeMm: [widthMm, depthMm, heightMm + spec.raiseMm],
    originMm,
    rotateDeg: spec.rotateDeg,
    hasOwnSupports: loaded.supports !== undefined,
    slice(mmPerPx, layerUm) {
      const grid = { width: Math.ceil(widthMm / mmPerPx), height: Math.ceil(depthMm / mmPerPx), mmPerPx };
      // A layer is cut at its top, so half a layer's lift has the part cut at each layer's middle.
      const moveMm: Point3 = [-corner[0], -corner[1], spec.raiseMm + layerUm / 2000 - corner[2]];
      const part = move({ ...placed, ...loaded }, { scale, rotateDeg: 0, moveMm });
      const layerCount = Math.round((1000 * (heightMm + spec.raiseMm)) / layerUm);
      return { grid, layerUm, layerCount, spans: layersOf(part, grid, layerUm) };
    },
  };
}

function keyOf({ spec, inFile }: PlacedPart): string {
  const file = "file" in spec ? statSync(spec.file) : undefined;
  return JSON.stringify([
    { ...spec, id: 0, name: 0, at: 0, rotateDeg: 0, energy: 0 },
    inFile?.index,
    file?.size,
    file?.mtimeMs,
  ]);
}

function layersOf(part: PlacedPart, grid: Grid, layerUm: number): PartSlices["spans"] {
  try {
    const body = new SolidBody(part, grid, layerUm);
    const supports = generateSupports(body, [], grid, layerUm);
    return (layer) => uniteSpans([body.spans(layer), supports.spans(layer)]);
  } catch (error) {
    // A part that is thinner than a pixel can cover some on the bed's grid, and none on this one.
    if (error instanceof InputError) return () => NOTHING;
    throw error;
  }
}
