import { type Machine, type Size, type Spans, toSpans, uniteSpans, wholeFrame } from "@bedtwin/scene";
import { keepLast } from "../memoise-last.ts";
import { forEachFixturePixel } from "./fixtures.ts";
import { beyondPowder, type ChamberView } from "./powder-edge.ts";
import { drawSides } from "./sides.ts";

/** Turns a light field of powder, whose rows are `width` long, into one of the powder and the chamber round it. */
export function drawChamber(machine: Machine, field: Uint16Array, width: number, whitest: number): void {
  // What lies outside an outline is in the light's map, or in the background, already.
  const view = { ...viewOf(machine), chamber: { ...machine.look.chamber, outline: undefined } };
  const onPowder = hasFixtures(view) ? field.slice() : field;
  drawSides(view, field, width, whitest);
  forEachFixturePixel(view, (column, row, cover, brightness, shadow) => {
    const at = row * width + column;
    field[at] = Math.min(whitest, (1 - cover) * shadow * field[at] + cover * brightness * onPowder[at]);
  });
}

/** The pixels of the raw frame that show the chamber and its hardware, not the powder. */
export function chamberMask(machine: Machine): Spans {
  return maskOf(viewOf(machine));
}

/** The pixels of the bed's grid that hold no powder, as in the corners round a round bed. */
export const offPowderMask = keepLast(
  (grid: Size, bedMm: readonly number[], chamber: ChamberView["chamber"]): Spans =>
    beyondPowder({ camera: wholeFrame(grid), bedMm, chamber }),
);

const maskOf = keepLast((view: ChamberView): Spans => {
  if (!hasFixtures(view)) return beyondPowder(view);
  const { widthPx, heightPx } = view.camera;
  const covered = new Uint8Array(widthPx * heightPx);
  forEachFixturePixel(view, (column, row, cover) => {
    if (cover > 0) covered[row * widthPx + column] = 1;
  });
  return uniteSpans([beyondPowder(view), toSpans(covered, widthPx)]);
});

function viewOf({ camera, bedMm, look }: Machine): ChamberView {
  return { camera, bedMm, chamber: look.chamber };
}

function hasFixtures({ chamber }: ChamberView): boolean {
  return chamber.hardware > 0 || chamber.openHoles;
}
