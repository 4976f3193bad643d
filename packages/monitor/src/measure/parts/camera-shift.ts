import {
  type Grid,
  intersectSpans,
  iouOf,
  mapSpans,
  measureSpans,
  overlapOf,
  pixelsByValue,
  type Point,
  type Spans,
  splitSpans,
  subtractSpans,
  toPx,
} from "@bedtwin/scene";
import type { LimitReading } from "../../grounds.ts";
import type { FrameFinding } from "../finding.ts";
import { resolutionOf } from "../resolution.ts";
import { Alignment, type Displacement, fitDisplacement } from "./alignment.ts";
import type { EdgeProber } from "./edges.ts";

/** Metal and reference must suddenly disagree this much more than in the layer before. */
const SUDDEN = { times: 1.4, plus: 0.01 };
/** One movement of the whole picture must leave no more than this share of the new disagreement. */
const UNEXPLAINED = 0.35;
/** Every part must have moved by this many tolerances. */
const MOVED = 0.6;
/** A part is at one of two places if metal covers this much more of what only that place holds than of the other's. */
const CLEARLY = 0.3;
const ROUNDS = 4;
const SETTLED_PX = 0.5;

/** Notices a bumped camera: from one layer to the next, all parts move as one. It takes two parts to tell. */
export class CameraShiftDetector {
  /** Where the camera looks since a bump; undefined while it is in place. */
  moved: Alignment | undefined;
  readonly #grid: Grid;
  readonly #prober: EdgeProber;
  #movedMm = 0;
  #mismatch = Infinity;

  constructor(grid: Grid, prober: EdgeProber) {
    this.#grid = grid;
    this.#prober = prober;
  }

  /** Takes a layer's metal and parts. `inPlace` is the alignment of the camera before any bump. */
  watch(metal: Spans, planned: Spans, inPlace: Alignment): void {
    if (metal.length === 0 || planned.length === 0) return;
    if (this.moved && isBackInPlace(metal, inPlace.apply(planned), this.moved.apply(planned)))
      this.moved = undefined;
    const current = this.moved ?? inPlace;
    const before = this.#mismatch;
    const now = (this.#mismatch = mismatchOf(metal, current.apply(planned)));
    if (now < SUDDEN.times * before + SUDDEN.plus) return;
    const centres = [...splitSpans(planned).values()].map((part) => this.#centreOf(part));
    if (centres.length < 2) return;

    const [{ found, aligned, left }] = this.#starts(metal, planned, current)
      .map((start) => this.#realign(metal, planned, start))
      .sort((a, b) => a.left - b.left);
    const least = MOVED * resolutionOf(this.#grid).tolerancePx;
    const distancesFrom = (other: Alignment): number[] =>
      centres.map((centre) => {
        const [to, from] = [found, other].map((each) => each.shiftAt(...centre));
        return Math.hypot(to[0] - from[0], to[1] - from[1]);
      });
    if (left > before + UNEXPLAINED * (now - before) || Math.min(...distancesFrom(current)) < least) return;
    // One large part could dominate the fit, so at least two parts must match, and no fewer than matched before.
    if (shownParts(metal, aligned) < Math.max(2, shownParts(metal, current.apply(planned)))) return;

    const farthest = Math.max(...distancesFrom(inPlace));
    this.moved = farthest < least ? undefined : found;
    this.#movedMm = farthest * this.#grid.mmPerPx;
    this.#mismatch = left;
  }

  findings(): FrameFinding[] {
    if (!this.moved) return [];
    const summary = `All parts seem to have moved together by ${this.#movedMm.toFixed(1)} mm, so the camera was probably bumped`;
    const { mmPerPx } = this.#grid;
    const limit = MOVED * resolutionOf(this.#grid).tolerancePx * mmPerPx;
    const readings: LimitReading[] = [
      { name: "Shift of all parts", value: this.#movedMm, limit, unit: "mm" },
    ];
    return [{ kind: "camera-moved", summary, basis: { source: "camera", readings } }];
  }

  /** Starting points for the fit. Centroids work for a shift of any size, but a dull part or a glint can bias them. */
  #starts(metal: Spans, planned: Spans, current: Alignment): Alignment[] {
    const [[x, y], [x0, y0]] = [metal, planned].map((mask) => this.#centreOf(mask));
    const [right, down] = current.shiftAt(x0, y0);
    const isNear = Math.hypot(x - x0 - right, y - y0 - down) < resolutionOf(this.#grid).tolerancePx;
    return isNear ? [current] : [current, new Alignment(this.#grid, [x - x0, 0, 0, y - y0, 0, 0])];
  }

  /** Follows the edges, which are exact, from a start that is near. `left` is the mismatch that remains. */
  #realign(
    metal: Spans,
    planned: Spans,
    start: Alignment,
  ): { found: Alignment; aligned: Spans; left: number } {
    const [seen, wanted] = [metal, planned].map((mask) => mapSpans(mask, () => 1));
    let alignment = start;
    for (let round = 0; round < ROUNDS; round++) {
      const probes = this.#prober.probe(alignment.apply(wanted), seen).get(1) ?? [];
      const step = fitDisplacement(probes, this.#grid);
      const sum = alignment.displacement.map((term, at) => term + step[at]) as Displacement;
      alignment = new Alignment(this.#grid, sum);
      if (Math.hypot(...step) < SETTLED_PX) break;
    }
    const aligned = alignment.apply(planned);
    return { found: alignment, aligned, left: mismatchOf(metal, aligned) };
  }

  #centreOf(mask: Spans): Point {
    return toPx(this.#grid, measureSpans(mask, this.#grid).centroid);
  }
}

/**
 * Whether at least as many parts lie where they were before the bump as where it put them. Each part has its own
 * vote, since one that has drifted meanwhile would bend a fit of the whole picture.
 */
function isBackInPlace(metal: Spans, inPlace: Spans, moved: Spans): boolean {
  const [home, away] = [subtractSpans(inPlace, moved), subtractSpans(moved, inPlace)].map((only) => {
    const shown = pixelsByValue(intersectSpans(only, metal));
    return new Map([...pixelsByValue(only)].map(([id, pixels]) => [id, (shown.get(id) ?? 0) / pixels]));
  });
  const leads = [...home].map(([id, share]) => share - (away.get(id) ?? share));
  const back = leads.filter((lead) => lead > CLEARLY).length;
  return back > 0 && back >= leads.filter((lead) => lead < -CLEARLY).length;
}

function mismatchOf(a: Spans, b: Spans): number {
  return 1 - iouOf(overlapOf(a, b));
}

/** How many parts have metal on at least half of their section. */
function shownParts(metal: Spans, planned: Spans): number {
  const shown = pixelsByValue(intersectSpans(planned, metal));
  return [...pixelsByValue(planned)].filter(([id, pixels]) => 2 * (shown.get(id) ?? 0) >= pixels).length;
}
