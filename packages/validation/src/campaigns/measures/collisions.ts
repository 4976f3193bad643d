import { share, total } from "../ratios.ts";
import type { Measures } from "./measure.ts";

/** A collision is announced in time if it is this many layers ahead. */
export const AHEAD_LAYERS = 5;

export const COLLISION_MEASURES = {
  warnedFiveAhead: {
    title: "Collisions announced five layers ahead",
    type: "share",
    of: "collisions",
    tally: ({ collisions }) => share(collisions, ({ warningLayers }) => (warningLayers ?? 0) >= AHEAD_LAYERS),
  },
  warningLayers: {
    title: "Warning before a collision",
    type: "mean",
    of: "collisions",
    unit: "layers",
    tally: ({ collisions }) => total(collisions.map(({ warningLayers }) => warningLayers ?? 0)),
  },
} satisfies Measures;
