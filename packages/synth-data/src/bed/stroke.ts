import type { Point, Spans } from "@bedtwin/scene";
import type { Lanes } from "./lanes.ts";
import type { Mark } from "./surface.ts";

/** Which event something belongs to, and why it happened. */
export type EventOrigin = Pick<Mark, "key" | "cause" | "part">;

/** A place where the blade leaves the powder higher or lower than its plane. */
export interface Relief extends Mark {
  heightUm(step: number): number;
}

export interface Lump extends EventOrigin {
  at: Point;
  sizeMm: number;
  heightUm: number;
}

export interface Ripples {
  fromStep: number;
  lengthMm: number;
  periodMm: number;
  heightUm: number;
}

export interface Furrow {
  lane: number;
  widthMm: number;
  /** Positive for the ridge that a nick lets through, negative for the groove that something dragged cuts. */
  heightUm: number;
  fromStep?: number;
  toStep?: number;
}

/** One pass of the blade. Faults and collisions add to it, and then the powder is spread. */
export class Stroke {
  readonly lanes: Lanes;
  readonly layer: number;
  readonly attempt: number;
  /** For each lane, the powder supplied as a share of what the layer needs. */
  readonly doses: Float32Array;
  /** What to blame if the powder runs out. */
  shortage: EventOrigin = { key: "low-dose", cause: "low-dose" };
  readonly reliefs: Relief[] = [];
  readonly lumps: Lump[] = [];

  constructor(lanes: Lanes, layer: number, attempt: number, dose: number) {
    this.lanes = lanes;
    this.layer = layer;
    this.attempt = attempt;
    this.doses = new Float32Array(lanes.count).fill(dose);
  }

  /** Draws a line along the stroke. */
  streak(origin: EventOrigin, { lane, widthMm, heightUm, fromStep = 0, toStep }: Furrow): void {
    const spans = this.lanes.spans(this.lanes.band(lane, widthMm), () => fromStep, toStep);
    this.#shape(origin, "streak", spans, () => heightUm);
  }

  /** Sets the whole blade bouncing, which leaves fading ripples across the stroke. */
  hop(origin: EventOrigin, { fromStep, lengthMm, periodMm, heightUm }: Ripples): void {
    const { grid, count } = this.lanes;
    const spans = this.lanes.spans([0, count], () => fromStep, fromStep + lengthMm / grid.mmPerPx);
    const heights = Float32Array.from({ length: this.lanes.steps }, (_, step) => {
      const travelledMm = (step + 0.5 - fromStep) * grid.mmPerPx;
      return heightUm * Math.exp(-travelledMm / lengthMm) * Math.sin((2 * Math.PI * travelledMm) / periodMm);
    });
    this.#shape(origin, "hopping", spans, (step) => heights[step]);
  }

  #shape(origin: EventOrigin, kind: Mark["kind"], spans: Spans, heightUm: Relief["heightUm"]): void {
    this.reliefs.push({ ...origin, kind, spans, heightUm });
  }
}
