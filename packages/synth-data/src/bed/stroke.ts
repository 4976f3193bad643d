import type { Moment, Point, Spans } from "@bedtwin/scene";
import { Random } from "../random.ts";
import type { Lanes } from "./lanes.ts";
import { rippleShape, streakShape } from "./relief-shapes.ts";
import type { Mark } from "./surface.ts";

/** Which event something belongs to, and why it happened. */
export type EventOrigin = Pick<Mark, "key" | "cause" | "part">;

/** A place where the blade leaves the powder higher or lower than its plane. */
export interface Relief extends Mark {
  heightUm(step: number, lane: number): number;
}

/** Some pixels, and their height above the blade's plane. */
export interface HeightPatch {
  spans: Spans;
  /** For each pixel of the grid. */
  heightUm: Float32Array;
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
  /** The powder that the feeder is set to give, as a multiple of the layer's thickness times the bed's area. */
  readonly dose: number;
  /** For each lane, the share of its need that a faulty feeder lets through. Infinity where the feeder is sound. */
  readonly sharesOfNeed: Float64Array;
  /** The fault to blame if the powder runs out. */
  shortage?: EventOrigin;
  readonly reliefs: Relief[] = [];
  readonly lumps: Lump[] = [];
  readonly scars: (EventOrigin & HeightPatch)[] = [];
  readonly #seed: number;

  constructor(lanes: Lanes, { layer, attempt }: Omit<Moment, "phase">, dose: number, seed: number) {
    this.#seed = seed;
    this.lanes = lanes;
    this.layer = layer;
    this.attempt = attempt;
    this.dose = dose;
    this.sharesOfNeed = new Float64Array(lanes.count).fill(Infinity);
  }

  /** Draws a line along the stroke. */
  streak(origin: EventOrigin, { lane, widthMm, heightUm, fromStep = 0, toStep }: Furrow): void {
    const band = this.lanes.band(lane, widthMm);
    const spans = this.lanes.spans(band, () => fromStep, toStep);
    const [ofNick, ofStroke] = [new Random(this.#seed, "nick", origin.key), this.#randomFor(origin)];
    this.#shape(origin, "streak", spans, streakShape(this.lanes, band, heightUm, ofNick, ofStroke));
  }

  /** Sets the whole blade bouncing, which leaves fading ripples across the stroke. */
  hop(origin: EventOrigin, ripples: Ripples): void {
    const { grid, count } = this.lanes;
    const { fromStep, lengthMm } = ripples;
    const spans = this.lanes.spans([0, count], () => fromStep, fromStep + lengthMm / grid.mmPerPx);
    this.#shape(origin, "hopping", spans, rippleShape(this.lanes, ripples, this.#randomFor(origin)));
  }

  /** Leaves a pit unfilled, in the shape that it has. */
  passOver(origin: EventOrigin, { spans, heightUm }: HeightPatch): void {
    this.#shape(origin, "short-feed", spans, (step, lane) => heightUm[this.lanes.index(lane, step)]);
  }

  #randomFor({ key }: EventOrigin): Random {
    return new Random(this.#seed, "relief", key, this.layer, this.attempt);
  }

  #shape(origin: EventOrigin, kind: Mark["kind"], spans: Spans, heightUm: Relief["heightUm"]): void {
    this.reliefs.push({ ...origin, kind, spans, heightUm });
  }
}
