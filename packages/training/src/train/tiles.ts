import { type Spans, shiftSpans } from "@bedtwin/scene";
import { cropImage } from "../fit/crop-image.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";

const TILE_PX = 256;

/** Of the tiles that show nothing, one in this many is kept. */
const EMPTY_TILES = 3;

/** Cuts a frame into overlapping squares like the synthetic ones. `index` varies which empty ones are kept. */
export function tilesOf(
  { bed, phase, metal, defects, supports }: TrainingFrame,
  index: number,
): TrainingFrame[] {
  const side = Math.min(TILE_PX, bed.width, bed.height);
  const starts = (size: number): number[] => {
    const gaps = Math.ceil((size - side) / (0.8 * side));
    return Array.from({ length: gaps + 1 }, (_, at) => Math.round((at * (size - side)) / Math.max(1, gaps)));
  };
  const places = starts(bed.height).flatMap((top) => starts(bed.width).map((left) => ({ left, top })));
  return places.flatMap(({ left, top }, at) => {
    const cut = (spans: Spans): Spans =>
      shiftSpans(spans, { width: side, height: side, mmPerPx: 1 }, -left, -top);
    const labels = {
      metal: cut(metal),
      supports: supports && cut(supports),
      defects: defects
        .map((defect) => ({ ...defect, spans: cut(defect.spans) }))
        .filter(({ spans }) => spans.length > 0),
    };
    const isEmpty = labels.metal.length === 0 && !labels.defects.some(({ visible }) => visible);
    if (isEmpty && (at + index) % EMPTY_TILES > 0) return [];
    return { bed: cropImage(bed, left, top, side), phase, ...labels };
  });
}
