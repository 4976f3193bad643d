import { InputError } from "../errors.ts";
import { bottomOf, layerHolding } from "../geometry/layered-solid.ts";
import { GEOMETRY_LIMITS } from "../geometry/limits.ts";
import { sectionArea } from "../geometry/section/area.ts";
import { rasterise } from "../geometry/section/rasterise.ts";
import type { Bounds, Model, Placement } from "../geometry/solid.ts";
import { longestSide, uniteBounds } from "../geometry/transform.ts";
import type { Grid, Point } from "../grid.ts";
import { WHITE } from "../image/reference.ts";
import { MACHINES } from "../machine/built-in.ts";
import { uniteSpans } from "../masks/combine.ts";
import { SUPPORT } from "../masks/spans.ts";
import { sizeOf } from "../plan/bounds.ts";
import { layerRangeOf, mm } from "../plan/layers.ts";
import { layerHeights, type Pictures, type Stack } from "./stack.ts";

export interface StackOptions {
  /** By default a sliced file's own layers, or 40 µm. */
  layerUm?: number;
  /** The width of the square bed that pictures show. By default that of the default machine, if it suits. */
  bedMm?: number;
  /** The width of a picture. */
  pixels?: number;
}

const DEFAULT_LAYER_UM = 40;
const MAX_DEFAULT_LAYERS = 20_000;
/** A model whose longest side is outside this range may well be in another unit. */
const [SMALL_MM, LARGE_MM] = [8, 2000];
/** A footprint below this would be only a few pixels on a real bed. */
const TINY_MM = 3;

/** The layers of a model, counted from its lowest point, in its own coordinates. */
export function modelStack(model: Model, options: StackOptions = {}): Stack {
  const { solid, supports = solid } = model;
  const extent = uniteBounds([solid.boundsMm, supports.boundsMm]);
  const notes = [...model.notes, ...unitNotes(extent)];
  const own = options.layerUm === undefined ? model.layerHeightsMm : undefined;
  const heightsMm = own ?? evenHeights(extent, options.layerUm, notes);
  const firstLayer = own?.[0] === 0 && extent[0][2] >= 0 ? 0 : 1;
  const bottomMm = own ? bottomOf(own, 0) : extent[0][2];
  return {
    boundsMm: model.boundsMm,
    notes,
    heightsMm,
    firstLayer,
    measure(zMm) {
      const index = layerHolding(heightsMm, bottomMm, zMm);
      return {
        zMm,
        layer: index === undefined ? null : index + firstLayer,
        areaMm2: sectionArea(solid.section(zMm)),
        supportAreaMm2: model.supports && sectionArea(model.supports.section(zMm)),
      };
    },
    pictures: () => picturesOf(model, extent, options, (layer) => heightsMm[layer - firstLayer]),
  };
}

function unitNotes(extent: Bounds): string[] {
  const longest = longestSide(extent);
  if (longest >= SMALL_MM && longest <= LARGE_MM) return [];
  const units = longest < SMALL_MM ? "inches or metres" : "microns";
  return [
    `The model is ${sizeOf(extent).map(mm).join(" × ")} mm. If its file is in ${units}, give it a \`scale\` in a scenario.`,
  ];
}

/** The last layer is cut at the model's top, which may lie within it. */
function evenHeights(extent: Bounds, wantedUm: number | undefined, notes: string[]): number[] {
  const countAt = (layerUm: number): number =>
    Math.max(1, layerRangeOf([[0, 0, 0], sizeOf(extent)], layerUm)[1]);
  let layerUm = wantedUm ?? DEFAULT_LAYER_UM;
  if (wantedUm === undefined && countAt(layerUm) > MAX_DEFAULT_LAYERS) {
    while (countAt(layerUm) > MAX_DEFAULT_LAYERS) layerUm *= 10;
    notes.push(`The model is so tall that layers are ${layerUm} µm thick.`);
  }
  if (countAt(layerUm) > GEOMETRY_LIMITS.layers) {
    const problem = `Layers of ${layerUm} µm would number ${countAt(layerUm)}, over the limit of ${GEOMETRY_LIMITS.layers}`;
    throw new InputError("too-many-layers", `${problem}; make them thicker`);
  }
  const heights = layerHeights(extent[0][2], layerUm, countAt(layerUm));
  return heights.with(-1, Math.min(heights.at(-1)!, extent[1][2]));
}

function picturesOf(
  model: Model,
  extent: Bounds,
  options: StackOptions,
  heightOf: (layer: number) => number,
): Pictures {
  const { bedMm: usual, gridPx } = MACHINES["eos-m290"];
  const [min, max] = extent;
  const footprintMm = Math.max(max[0] - min[0], max[1] - min[1]);
  const suits = footprintMm >= TINY_MM && footprintMm <= usual[0];
  const { bedMm = suits ? usual[0] : Number((1.1 * footprintMm).toPrecision(2)), pixels = gridPx } = options;
  if (footprintMm > bedMm) {
    throw new InputError(
      "bed-too-small",
      `The model is ${mm(footprintMm)} mm across and the bed ${bedMm} mm; give a wider bed`,
    );
  }
  const grid: Grid = { width: pixels, height: pixels, mmPerPx: bedMm / pixels };
  // A file that is laid out on the bed already keeps its place.
  const onBed = Math.min(min[0], min[1]) >= 0 && Math.max(max[0], max[1]) <= bedMm;
  const originMm: Point = onBed ? [0, 0] : [(min[0] + max[0] - bedMm) / 2, (min[1] + max[1] - bedMm) / 2];
  const placement: Placement = { scale: 1, rotateDeg: 0, moveMm: [-originMm[0], -originMm[1], 0] };
  const solids = [model.solid, model.supports ?? []]
    .flat()
    .map((solid) => (onBed ? solid : solid.place(placement)));
  return {
    grid,
    originMm,
    notes: [
      ...(onBed ? [] : ["The model lies off the bed, so the images have it in their middle."]),
      ...(suits || options.bedMm
        ? []
        : [`To suit the model, the images are ${bedMm} mm wide and not ${usual[0]} mm.`]),
    ],
    reference: (layer) =>
      uniteSpans(
        solids.map((solid, at) =>
          rasterise(solid.section(heightOf(layer), grid.mmPerPx), grid, WHITE + at * SUPPORT),
        ),
      ),
  };
}
