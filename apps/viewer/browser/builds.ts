import { SUPPORT, uniteSpans } from "@bedtwin/scene";
import { rectangle, result } from "../test/fixture.ts";
import { coloursOf } from "./page.ts";

const reference = uniteSpans([rectangle(50, 80, 60, 40), rectangle(140, 90, 20, 20, SUPPORT + 2)]);

export const PARTS = [
  { id: 1, name: "Block" },
  { id: 2, name: "Shelf" },
];

/** A block seen one pixel off, and in the faulty layers ten, beside the support of another part. */
export function addLayers(store, id, [first, last], [firstFaulty, lastFaulty] = [0, 0]) {
  const { height, mmPerPx } = store.build(id).job.grid;
  const box = [
    [110, height - 120],
    [120, height - 80],
  ].map((corner) => corner.map((px) => px * mmPerPx));
  const deviation = { kind: "deviation", box, areaMm2: 100, confidence: 1, parts: [1] };
  for (let layer = first; layer <= last; layer++) {
    const isFaulty = layer >= firstFaulty && layer <= lastFaulty;
    const [centroidDistanceMm, match] = isFaulty ? [5, 0.667] : [0.5, 0.967];
    const fault = isFaulty && {
      action: "alarm",
      defects: [{ ...deviation, spans: rectangle(110, 80, 10, 40) }],
      incidents: [
        { ...deviation, id: 1, firstLayer: firstFaulty, lastLayer: layer, peakAreaMm2: 100, action: "alarm" },
      ],
    };
    const parts = [{ id: 1, areaMm2: 600, referenceAreaMm2: 600, centroidDistanceMm, match }];
    const observed = rectangle(isFaulty ? 60 : 51, 80, 60, 40);
    store.addResult(id, result(layer, { observed, parts, ...fault }), { reference });
  }
}

/** The materials that the 3D view shows plainly. */
export const shown = async (page) =>
  Object.entries(await coloursOf(page))
    .filter(([, count]) => count > 200)
    .map(([name]) => name);
