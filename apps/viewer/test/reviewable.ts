import { measureSpans, uniteSpans, wholeFrame } from "@bedtwin/scene";
import { block, grid, job, rectangle, result } from "./fixture.ts";

const reference = uniteSpans([block, rectangle(120, 50, 20, 20, 2)]);
const SPANS = { debris: rectangle(60, 55, 8, 8), streak: rectangle(0, 150, 200, 2) };

const incident = (id, kind, layer, parts) => {
  const { box, areaMm2 } = measureSpans(SPANS[kind], grid);
  const verdict = { action: "alarm", reason: `It shows ${kind}.`, suggestion: "" };
  return { id, kind, firstLayer: layer, lastLayer: layer, parts, box, peakAreaMm2: areaMm2, ...verdict };
};
export const LUMP = incident(1, "debris", 2, [1]);
const STREAK = incident(2, "streak", 3, []);

export function addSighting(store, id, layer, seen?) {
  const parts = [1, 2].map((part) => ({
    id: part,
    areaMm2: 200,
    referenceAreaMm2: 200,
    centroidDistanceMm: 0,
    match: 1,
  }));
  const found = seen && {
    action: "alarm",
    incidents: [seen],
    notify: [seen],
    defects: [{ ...seen, areaMm2: seen.peakAreaMm2, confidence: 1, spans: SPANS[seen.kind] }],
  };
  store.addResult(id, result(layer, { observed: reference, parts, ...found }), { reference });
}

/** Three layers of two parts, with a lump on the first and a streak beside them. */
export async function addReviewableBuild(store, fields = {}) {
  const parts = [1, 2].map((id) => ({ id, name: `Part ${id}` }));
  const id = store.beginBuild(
    job({ parts, layerCount: 3, calibration: wholeFrame(grid), ...fields }),
    "folder",
  );
  const pause = {
    at: "2026-01-01T00:00:00.000Z",
    layer: 1,
    action: "pause",
    part: null,
    dose: null,
    exposure: null,
  };
  store.setPrinterStatus(id, { state: "building", reason: "", excluded: [] }, [pause]);
  const picture = {
    ...grid,
    data: new Uint8Array(200 * 200).fill(120),
    lamp: 1,
    format: "grey",
    rectified: true,
  };
  for (const [at, seen] of [undefined, LUMP, STREAK].entries()) {
    await store.pictures.add(id, { layer: at + 1, phase: "exposure", attempt: 1 }, [picture]);
    addSighting(store, id, at + 1, seen);
  }
  store.endBuild(id, "completed");
  return id;
}
