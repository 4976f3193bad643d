import { Rectifier, resampleReference, shiftSpans, type Spans } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import type { TrainingFrame } from "./training-frames.ts";

/** Some cameras resolve less than their pixels, and some software enlarges what they took. */
const ZOOM = { least: 1.2, most: 4 };

/** Video is often scaled by more in one direction. */
const MOST_STRETCH = 1.6;

/** With this chance, enlarges one part of every frame to the frame's size, with its labels. */
export function randomZoom(
  random: Random,
  sidePx: number,
  chance: number,
): (frame: TrainingFrame) => TrainingFrame {
  if (!random.chance(chance)) return (frame) => frame;
  const zoom = random.logBetween(ZOOM.least, ZOOM.most);
  const stretch = random.chance(0.3) ? random.logBetween(1 / MOST_STRETCH, MOST_STRETCH) : 1;
  const [widePx, tallPx] = [zoom, Math.max(1, zoom * stretch)].map((each) => Math.round(sidePx * each));
  const [left, top] = [random.integer(0, widePx - sidePx), random.integer(0, tallPx - sidePx)];
  const corner = (across: number, down: number): [number, number] => [
    ((left + across * sidePx) * sidePx) / widePx,
    ((top + down * sidePx) * sidePx) / tallPx,
  ];
  const grid = { width: sidePx, height: sidePx, mmPerPx: 1 };
  const rectifier = new Rectifier(
    {
      widthPx: sidePx,
      heightPx: sidePx,
      distortion: 0,
      corners: [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)],
    },
    grid,
  );
  const enlarged = (spans: Spans): Spans =>
    shiftSpans(resampleReference({ ...grid, spans }, widePx, tallPx), grid, -left, -top);
  return ({ bed, phase, metal, defects, notBed, supports }) => ({
    bed: rectifier.rectify(bed),
    phase,
    metal: enlarged(metal),
    defects: defects
      .map((defect) => ({ ...defect, spans: enlarged(defect.spans) }))
      .filter(({ spans }) => spans.length > 0),
    notBed: notBed && enlarged(notBed),
    supports: supports && enlarged(supports),
  });
}
