import { type Machine, type Spans, SpanWriter, toSpans, uniteSpans } from "@bedtwin/scene";
import { keepLast } from "../memoise-last.ts";
import { forEachFixturePixel } from "./fixtures.ts";
import { type ChamberView, forEachPixelBeyondPowder } from "./powder-edge.ts";
import { forEachSidePixel } from "./sides.ts";

/** Turns a light field of powder, whose rows are `width` long, into one of the powder and the chamber round it. */
export function drawChamber(machine: Machine, field: Uint16Array, width: number, whitest: number): void {
  const view = viewOf(machine);
  const onPowder = hasFixtures(view) ? field.slice() : field;
  forEachSidePixel(view, (column, row, brightness) => {
    field[row * width + column] = Math.min(whitest, field[row * width + column] * brightness);
  });
  forEachFixturePixel(view, (column, row, cover, brightness, shadow) => {
    const at = row * width + column;
    field[at] = Math.min(whitest, (1 - cover) * shadow * field[at] + cover * brightness * onPowder[at]);
  });
}

/** The pixels of the raw frame that show the chamber and its hardware, not the powder. */
export function chamberMask(machine: Machine): Spans {
  return maskOf(viewOf(machine));
}

const maskOf = keepLast((view: ChamberView): Spans => {
  const beyond = new SpanWriter();
  forEachPixelBeyondPowder(view, (column, row) => beyond.add(row, column, column + 1, 1));
  if (!hasFixtures(view)) return beyond.finish();
  const { widthPx, heightPx } = view.camera;
  const covered = new Uint8Array(widthPx * heightPx);
  forEachFixturePixel(view, (column, row, cover) => {
    if (cover > 0) covered[row * widthPx + column] = 1;
  });
  return uniteSpans([beyond.finish(), toSpans(covered, widthPx)]);
});

function viewOf({ camera, bedMm, look }: Machine): ChamberView {
  return { camera, bedMm, chamber: look.chamber };
}

function hasFixtures({ chamber }: ChamberView): boolean {
  return chamber.hardware > 0 || chamber.openHoles;
}
