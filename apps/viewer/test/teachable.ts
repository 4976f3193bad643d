import { SpanReader, wholeFrame } from "@bedtwin/scene";
import seedrandom from "seedrandom";
import { grid, job, rectangle, viewedStore } from "./fixture.ts";
import { addSighting, LUMP } from "./reviewable.ts";

/** Grainy powder, with a black lump where `LUMP` lies if it is asked for. */
export function powder(seed, hasLump = false) {
  const random = seedrandom(`${seed}`);
  const data = new Uint8Array(grid.width * grid.height).map(() => 114 + 6 * (random() + random()));
  for (const run = new SpanReader(rectangle(60, 55, 8, 8)); hasLump && run.next();)
    data.fill(35, run.row * grid.width + run.start, run.row * grid.width + run.end);
  return { ...grid, data };
}

/** Four reviewed layers: a real lump is confirmed in the second, a false one is dismissed in the third, and the others have a streak drawn. */
export async function teachableStore() {
  const place = await viewedStore();
  const { store } = place;
  const id = store.beginBuild(job({ layerCount: 4, calibration: wholeFrame(grid) }), "folder");
  for (const layer of [1, 2, 3, 4]) {
    const moment = { layer, phase: "exposure", attempt: 1 };
    const incident = [2, 3].includes(layer) && {
      ...LUMP,
      id: layer - 1,
      firstLayer: layer,
      lastLayer: layer,
    };
    await store.pictures.add(id, moment, [
      { ...powder(layer, layer === 2), lamp: 1, format: "grey", rectified: true },
    ]);
    addSighting(store, id, layer, incident || undefined);
    const review = incident
      ? { type: "incident", incident, decision: layer === 2 ? "confirm" : "dismiss" }
      : {
          type: "missed",
          kind: "streak",
          polygons: [[0, 150, 200, 150, 200, 153, 0, 153]],
          box: LUMP.box,
          parts: [],
        };
    store.reviews.add(id, "A", { ...review, moment, note: "" });
  }
  store.endBuild(id, "completed");
  return { ...place, id };
}
