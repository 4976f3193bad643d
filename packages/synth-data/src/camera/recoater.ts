import { type Spans, uniteSpans } from "@bedtwin/scene";
import { forEachRun } from "../bed/masks.ts";
import type { Obstruction } from "./condition.ts";
import { POWDER, type Reflectance } from "./reflectance.ts";
import { hash } from "./texture.ts";

const BEVEL_MM = 1.5;
const BOLT_MM = 5;
const BOLT_PITCH_MM = 40;

/** The pixels of the bed that the camera cannot see. */
export function hiddenBy(obstructions: readonly Obstruction[]): Spans {
  return uniteSpans(
    obstructions.map(({ lanes, firstStep, endStep }) =>
      lanes.spans([0, lanes.count], () => firstStep, endStep),
    ),
  );
}

/** Draws the recoater over whatever lies there: a bar of brushed steel with bevelled edges and a row of bolts. */
export function paintRecoater(reflectance: Reflectance, obstruction: Obstruction): void {
  const { lanes, firstStep, endStep } = obstruction;
  const { width, mmPerPx } = reflectance.grid;
  const widthMm = (endStep - firstStep) * mmPerPx;
  forEachRun(hiddenBy([obstruction]), width, (first, end, row) => {
    reflectance.touch(row, first - row * width, end - row * width);
    for (let at = first, column = first - row * width; at < end; at++, column++) {
      const step = lanes.stepAt(column, row) - firstStep;
      const laneMm = (lanes.laneAt(column, row) + 0.5) * mmPerPx;
      const brushed = 0.94 + 0.12 * hash(1, step);
      reflectance.values[at] = POWDER * brushed * steel((step + 0.5) * mmPerPx, laneMm, widthMm);
    }
  });
}

function steel(acrossMm: number, alongMm: number, widthMm: number): number {
  if (acrossMm < BEVEL_MM) return 0.12;
  if (acrossMm > widthMm - BEVEL_MM) return 1.7;
  const fromBolt =
    Math.hypot(acrossMm - widthMm / 2, (alongMm % BOLT_PITCH_MM) - BOLT_PITCH_MM / 2) / BOLT_MM;
  if (fromBolt < 0.5) return fromBolt < 0.25 ? 0.1 : 1.2;
  return (0.4 + (0.25 * acrossMm) / widthMm) * (1 + 0.15 * Math.sin(alongMm / 37));
}
