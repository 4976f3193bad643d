import { fitLighting, type Lighting, type Segmentation, type Segmenter } from "@bedtwin/monitor";
import {
  cellsToPixels,
  clamp,
  connectedRegions,
  countPixels,
  dilateSpans,
  type GreyImage,
  type Grid,
  gridOf,
  intersectSpans,
  type Machine,
  measureSpans,
  NAMED_DEFECTS,
  type Point,
  type Spans,
  subtractSpans,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  thickParts,
  toSpans,
  transposeImage,
  transposeSpans,
  uniteSpans,
} from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { cropImage } from "../../fit/crop-image.ts";
import type { RealFrame, RealView } from "../../real/real-frames.ts";
import type { TrainingDefect } from "../samples/defect-labels.ts";
import { pixelOf } from "../samples/labelled-patches.ts";

const TILE_PX = 256;

/** A model suspects a defect in a cell that it scores this highly. */
const SUSPECTED = 0.25;
const LIKELY = 0.7;

/** The share of tiles that are aimed at a labelled defect or at a model's mistake, where a frame has any. */
const AIMED = 0.75;

/** A label is rough where it is this far inside a short feed, whose floor looks like sound powder; or in a box as thick. */
const ROUGH_PX = 16;
/** A label that fills this share of the box around it is taken for a box. */
const BOX_FILL = 0.9;
/** Where a model suspects this share of a box, that is where its defect lies. */
const LOCATED = 0.05;

/** A real frame, from above and with the recoater travelling along the rows. */
export interface RealBed {
  image: GreyImage;
  /** The same without its parts. Absent where it is not to be drawn on. */
  clean?: GreyImage;
  lighting: Lighting;
  before?: { bed: GreyImage; lighting: Lighting };
  defects: TrainingDefect[];
  /** Where nobody has labelled the parts, they are taken to be where the old model saw them. */
  metal: Spans;
  supports?: Spans;
  /** Where there is most to learn, by kind of place: false suspicions, labelled defects, and wrong metal. */
  aims: Spans[][];
  /** The kinds that the old model finds likely where no defect is labelled. */
  mistaken: SurfaceDefect[];
}

/** A square of a bed. */
export interface Tile {
  left: number;
  top: number;
  sidePx: number;
}

export async function realBedOf(
  frame: RealFrame,
  clean: GreyImage | undefined,
  { phase, recoatDirection }: RealView,
  model: Segmenter,
): Promise<RealBed> {
  const isAlongRows = recoatDirection.endsWith("x");
  const turned = (image: GreyImage): GreyImage => (isAlongRows ? image : transposeImage(image));
  const turnedMask = (spans: Spans): Spans => (isAlongRows ? spans : transposeSpans(spans));
  const [image, before] = [turned(frame.bed), frame.before && turned(frame.before)];
  const grid = { width: image.width, height: image.height, mmPerPx: 1 };
  const seen = await model.segment(image, phase);
  const suspected = uniteSpans(
    [seen, ...(before ? [await model.segment(image, phase, before)] : [])].map((each) =>
      suspectedIn(each, grid),
    ),
  );
  const ignored = turnedMask(frame.ignored);
  const defects = [
    ...frame.defects.flatMap(({ kind, spans }) => labelsOf(kind, turnedMask(spans), suspected, grid)),
    ...SURFACE_DEFECTS.map((kind) => ({ kind, spans: ignored, visible: false })),
  ].filter(({ spans }) => spans.length > 0);
  const metal = frame.metal ? turnedMask(frame.metal) : seen.metal;
  const wrongMetal = uniteSpans([subtractSpans(metal, seen.metal), subtractSpans(seen.metal, metal)]);
  const labelled = uniteSpans(defects.map(({ spans }) => spans));
  const aims = [
    connectedRegions(subtractSpans(suspected, labelled)),
    defects.filter(({ visible }) => visible).map(({ spans }) => spans),
    [thickParts(wrongMetal, grid, 1)].filter((spans) => spans.length > 0),
  ];
  return {
    image,
    clean: clean && turned(clean),
    lighting: fitLighting(image),
    before: before && { bed: before, lighting: fitLighting(before) },
    defects,
    metal,
    supports: frame.supports && turnedMask(frame.supports),
    aims: aims.filter((places) => places.length > 0),
    mistaken: NAMED_DEFECTS.filter(
      (kind) => subtractSpans(suspectedIn(seen, grid, kind), labelled).length > 0,
    ),
  };
}

/** Where any kind is suspected, or where one kind is likely. */
function suspectedIn(
  { defects, cells: { columns, rows, cellPx } }: Segmentation,
  grid: Grid,
  kind?: SurfaceDefect,
): Spans {
  const cells = new Uint8Array(columns * rows);
  const scores = kind
    ? defects.subarray(SURFACE_DEFECTS.indexOf(kind) * cells.length).subarray(0, cells.length)
    : defects;
  for (let at = 0; at < scores.length; at++)
    if (scores[at] >= (kind ? LIKELY : SUSPECTED)) cells[at % cells.length] = 1;
  return cellsToPixels(toSpans(cells, columns), cellPx, grid);
}

/** People draw boxes, and outline a whole pit. What such a label holds of sound powder is neither demanded nor denied. */
function labelsOf(kind: SurfaceDefect, spans: Spans, suspected: Spans, grid: Grid): TrainingDefect[] {
  const [[left, front], [right, back]] = measureSpans(spans, grid).box;
  const [width, height, pixels] = [right - left, back - front, countPixels(spans)];
  const isBox = Math.min(width, height) > 2 * ROUGH_PX && pixels >= BOX_FILL * width * height;
  const located = intersectSpans(spans, suspected);
  let visible = spans;
  if (isBox && countPixels(located) >= LOCATED * pixels) visible = located;
  else if (kind === "short-feed") visible = uniteSpans([located, rimOf(spans, grid)]);
  return [
    { kind, spans: visible, visible: true },
    { kind, spans: subtractSpans(spans, visible), visible: false },
  ];
}

function rimOf(spans: Spans, grid: Grid): Spans {
  const outside = subtractSpans(toSpans(new Uint8Array(grid.width * grid.height).fill(1), grid.width), spans);
  return outside.length > 0 ? intersectSpans(spans, dilateSpans(outside, grid, ROUGH_PX)) : spans;
}

export function pickTile({ image: { width, height }, aims }: RealBed, random: Random): Tile {
  const sidePx = Math.min(TILE_PX, width, height);
  const [x, y] =
    aims.length > 0 && random.chance(AIMED)
      ? pixelOf(larger(random.pick(aims), random), random)
      : [width * random.next(), height * random.next()];
  const start = (middle: number, size: number): number =>
    clamp(Math.round(middle - sidePx * random.between(0.3, 0.7)), 0, size - sidePx);
  return { left: start(x, width), top: start(y, height), sidePx };
}

/** The largest of three, which favours what would be a finding over a stray cell, and leaves that a chance. */
function larger(places: Spans[], random: Random): Spans {
  return [0, 1, 2].map(() => random.pick(places)).sort((a, b) => countPixels(b) - countPixels(a))[0];
}

export function cutTile(image: GreyImage, { left, top, sidePx }: Tile): GreyImage {
  return cropImage(image, left, top, sidePx);
}

/** The lighting of the whole bed, which is what the monitor removes, in the tile's own x and y. */
export function lightingOfTile(
  { image, lighting }: Pick<RealBed, "image" | "lighting">,
  { left, top, sidePx }: Tile,
): Lighting {
  const [level, perX, perY, xx, xy, yy] = lighting;
  const [scaleX, scaleY] = [sidePx / image.width, sidePx / image.height];
  const [x, y] = [(2 * left + sidePx) / image.width - 1, (2 * top + sidePx) / image.height - 1];
  return Float64Array.of(
    level + perX * x + perY * y + xx * x * x + xy * x * y + yy * y * y,
    scaleX * (perX + 2 * xx * x + xy * y),
    scaleY * (perY + 2 * yy * y + xy * x),
    xx * scaleX * scaleX,
    xy * scaleX * scaleY,
    yy * scaleY * scaleY,
  );
}

/** A machine's outline of its powder, in the millimetres of a bed that is just this tile. */
export function outlineInTile(machine: Machine, { left, top, sidePx }: Tile): Point[] | undefined {
  const { height, mmPerPx } = gridOf(machine);
  return machine.look.chamber.outline?.map(([xMm, yMm]) => {
    const place = [xMm / mmPerPx, height - yMm / mmPerPx];
    const [column, row] = machine.recoater.direction.endsWith("y") ? place.reverse() : place;
    return [(column - left) * mmPerPx, (sidePx - (row - top)) * mmPerPx];
  });
}
