import type { Defect } from "../result.ts";
import type { Finding } from "./finding.ts";

/** A trouble that has not shown for more layers than this is over. */
const GAP_LAYERS = 2;
const SAME_PLACE_MM = 3;

/** A finding, with the history of its place. Layers are counted as they come, whatever their numbers. */
export interface Trouble extends Finding {
  /** The first and latest layers that showed it. */
  since: number;
  latest: number;
  /** How many layers have shown it, and how many of the latest have shown it gross. */
  layers: number;
  grossLayers: number;
}

/** Follows findings from layer to layer. */
export class Troubles {
  /** How many layers have been seen. */
  now = 0;
  #layer: number | undefined;
  #open: Trouble[] = [];

  /** Those that showed in the last few layers. */
  get open(): readonly Trouble[] {
    return this.#open;
  }

  follow(layer: number, findings: Finding[]): Trouble[] {
    if (layer !== this.#layer) this.now++;
    this.#layer = layer;
    const { now } = this;
    const earlier = this.#open.filter((trouble) => now - trouble.latest <= GAP_LAYERS + 1);
    const continued = new Set<Trouble>();
    const shown = findings.map((finding) => {
      const trouble = { ...finding, since: now, latest: now, layers: 1, grossLayers: Number(finding.gross) };
      for (const before of earlier.filter(({ defect }) => samePlace(defect, finding.defect))) {
        const step = Number(before.latest < now);
        continued.add(before);
        trouble.since = Math.min(trouble.since, before.since);
        trouble.layers = Math.max(trouble.layers, before.layers + step);
        if (finding.gross) trouble.grossLayers = Math.max(trouble.grossLayers, before.grossLayers + step);
      }
      return trouble;
    });
    this.#open = [...shown, ...earlier.filter((trouble) => !continued.has(trouble))];
    return shown;
  }
}

/** Whether two defects are of one kind and in one place. A deviation's place is its part. */
export function samePlace(a: Defect, b: Defect): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind === "deviation" && a.parts.length + b.parts.length > 0) return a.parts[0] === b.parts[0];
  return meetAlong(0, a, b) && meetAlong(1, a, b);
}

export function meetAlong(axis: 0 | 1, { box: a }: Defect, { box: b }: Defect): boolean {
  return a[0][axis] <= b[1][axis] + SAME_PLACE_MM && b[0][axis] <= a[1][axis] + SAME_PLACE_MM;
}
