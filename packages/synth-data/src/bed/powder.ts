import { NOTHING, paintSpans, type Spans, subtractSpans, uniteSpans } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { type Bed, GRAIN_UM } from "./bed.ts";
import type { Lanes } from "./lanes.ts";
import { forEachRun, whereBetween } from "./masks.ts";
import { wallsOf } from "./pit.ts";
import type { PixelArrayPool } from "./pixel-array-pool.ts";
import type { Stroke } from "./stroke.ts";
import { Material } from "./surface.ts";

/** Where the powder has gone, in cubic millimetres of loose powder. */
export interface PowderLedger {
  suppliedMm3: number;
  /** Pushed off the far end of the bed. */
  overflowMm3: number;
}

/** Below this dose, the heap before the blade is too small to level itself sideways. */
const LEVELLING_DOSE = 0.8;

/** The feeder's unevenness across the blade, as wavelengths and shares of the dose. It draws a short feed's fingers. */
const FEED_WAVES: [lengthMm: number, share: number][] = [
  [90, 0.035],
  [23, 0.025],
  [9, 0.015],
  [3.7, 0.008],
];

/** Spreads each dose over the bed, lane by lane, losing none of it. Amounts are µm of depth on one pixel. */
export class Spreader {
  readonly ledger: PowderLedger = { suppliedMm3: 0, overflowMm3: 0 };
  readonly #bed: Bed;
  readonly #lanes: Lanes;
  readonly #feed: Float64Array;
  /** Where the blade's edge passes in the present stroke, above its plane. */
  readonly #edgeUm: Float32Array;
  /** What a layer needs in all: its own depth, and the sinking of the metal melted before it. */
  #layerNeed = 0;

  constructor(bed: Bed, lanes: Lanes, seed: number, planes: PixelArrayPool) {
    this.#bed = bed;
    this.#lanes = lanes;
    this.#feed = feedProfile(lanes, new Random(seed, "feed"));
    this.#edgeUm = planes.take(Float32Array, bed.heightUm.length);
  }

  /** `dropUm` is how far the plate was lowered since the last stroke, and `sunk` how much melting swallowed. */
  spread(stroke: Stroke, dropUm: number, sunk: number): void {
    const bed = this.#bed;
    const { width } = bed.grid;
    const { count, steps } = this.#lanes;
    if (dropUm > 0) this.#layerNeed = dropUm * count * steps + sunk;

    const shaped = this.#shapeEdge(stroke);
    const pits = uniteSpans(
      stroke.reliefs.filter(({ kind }) => kind === "short-feed").map(({ spans }) => spans),
    );
    this.#sinkPlateUnder(pits);
    const uneven = uniteSpans([bed.disturbed, shaped]);
    const needs = this.#needs(uneven, dropUm);
    const reach = new Int32Array(count).fill(steps);
    const mm3 = bed.grid.mmPerPx ** 2 / 1000;
    for (let lane = 0; lane < count; lane++) {
      const dose = stroke.doses[lane];
      const levelled = Math.min(1, Math.max(0, (dose - LEVELLING_DOSE) / (1 - LEVELLING_DOSE)));
      const evenShare = (this.#layerNeed / count) * this.#feed[lane];
      const supply = dose * ((1 - levelled) * evenShare + levelled * Math.max(0, needs[lane]));
      this.ledger.suppliedMm3 += supply * mm3;
      if (supply >= needs[lane]) this.ledger.overflowMm3 += (supply - needs[lane]) * mm3;
      else reach[lane] = this.#runOut(lane, supply, dropUm);
    }

    const starved = reach.some((step) => step < steps)
      ? this.#lanes.spans([0, count], (lane) => reach[lane])
      : NOTHING;
    const covered = subtractSpans(uneven, starved);
    const showing = this.#cover(covered);
    this.#starve(starved, dropUm);
    this.#starve(subtractSpans(pits, starved), 0);
    paintSpans(shaped, this.#edgeUm, width, 0);

    const raised = showing
      ? whereBetween(covered, width, bed.material, Material.raised, Material.raised)
      : NOTHING;
    bed.disturbed = uniteSpans([shaped, starved, raised]);
    const unfed = uniteSpans([starved, pits]);
    bed.mark({ ...stroke.shortage, kind: "short-feed", spans: unfed, walls: wallsOf(unfed, bed) });
    for (const { heightUm: _, ...mark } of stroke.reliefs) {
      bed.mark({ ...mark, spans: subtractSpans(subtractSpans(mark.spans, unfed), raised) });
    }
  }

  /** A pit that was dug before the build's first layer may be deeper than the build is high. */
  #sinkPlateUnder(pits: Spans): void {
    const { metalUm, owner, planeUm, grid } = this.#bed;
    forEachRun(pits, grid.width, (first, end) => {
      for (let index = first; index < end; index++) {
        if (owner[index] === 0) metalUm[index] = Math.min(0, planeUm + this.#edgeUm[index] - 2 * GRAIN_UM);
      }
    });
  }

  #shapeEdge({ lanes, reliefs }: Stroke): Spans {
    const { width } = this.#bed.grid;
    for (const relief of reliefs) {
      forEachRun(relief.spans, width, (first, end, row) => {
        for (let index = first; index < end; index++) {
          const column = index - row * width;
          this.#edgeUm[index] += relief.heightUm(lanes.stepAt(column, row), lanes.laneAt(column, row));
        }
      });
    }
    return uniteSpans(reliefs.map((relief) => relief.spans));
  }

  /** What each lane would take if the powder lasted. Where the blade scrapes a ridge off, a pixel gives some back. */
  #needs(uneven: Spans, dropUm: number): Float64Array {
    const { heightUm, metalUm, planeUm, grid } = this.#bed;
    const { count, steps, alongX } = this.#lanes;
    const edgeUm = this.#edgeUm;
    const needs = new Float64Array(count).fill(dropUm * steps);
    forEachRun(uneven, grid.width, (first, end, row) => {
      const origin = row * grid.width;
      for (let index = first; index < end; index++) {
        needs[alongX ? row : index - origin] +=
          larger(edgeUm[index], metalUm[index] - planeUm) - heightUm[index];
      }
    });
    return needs;
  }

  /** Follows a lane until its powder is gone, leaves the last of it there, and returns that step. */
  #runOut(lane: number, supply: number, dropUm: number): number {
    const { heightUm, metalUm, planeUm } = this.#bed;
    const last = this.#lanes.steps - 1;
    const stride = this.#lanes.index(lane, 1) - this.#lanes.index(lane, 0);
    let index = this.#lanes.index(lane, 0);
    let step = 0;
    for (; step < last; step++, index += stride) {
      const need = larger(this.#edgeUm[index], metalUm[index] - planeUm) - heightUm[index] + dropUm;
      if (need > supply) break;
      supply -= need;
    }
    heightUm[index] += supply;
    return step;
  }

  /** Levels the powder to the blade's edge. Returns whether any metal still shows. */
  #cover(spans: Spans): boolean {
    const { heightUm, metalUm, material, soot, planeUm, grid, layerUm } = this.#bed;
    const edgeUm = this.#edgeUm;
    // A layer thinner than a few grains still hides sound metal.
    const showsUm = -Math.min(GRAIN_UM, layerUm / 2);
    let showing = false;
    forEachRun(spans, grid.width, (first, end) => {
      material.fill(Material.powder, first, end);
      soot.fill(0, first, end);
      for (let index = first; index < end; index++) {
        const edge = edgeUm[index];
        const metal = metalUm[index] - planeUm;
        heightUm[index] = larger(edge, metal);
        if (metal <= showsUm + larger(0, edge)) continue;
        material[index] = Material.raised;
        showing = true;
      }
    });
    return showing;
  }

  #starve(spans: Spans, dropUm: number): void {
    const { heightUm, metalUm, material, planeUm, grid } = this.#bed;
    forEachRun(spans, grid.width, (first, end) => {
      for (let index = first; index < end; index++) {
        heightUm[index] -= dropUm;
        if (heightUm[index] - (metalUm[index] - planeUm) >= GRAIN_UM) material[index] = Material.stale;
        else material[index] = metalUm[index] > 0 ? Material.uncovered : Material.plate;
      }
    });
  }
}

/** Each lane's share of an even dose. The shares average exactly 1. */
function feedProfile({ count, grid }: Lanes, random: Random): Float64Array {
  const waves = FEED_WAVES.map(([lengthMm, share]) => ({
    turnPerLane: (2 * Math.PI * grid.mmPerPx) / (lengthMm * random.between(0.7, 1.4)),
    phase: random.between(0, 2 * Math.PI),
    share,
  }));
  const shares = Float64Array.from({ length: count }, (_, lane) =>
    waves.reduce(
      (sum, { turnPerLane, phase, share }) => sum + share * Math.sin(lane * turnPerLane + phase),
      1,
    ),
  );
  const mean = shares.reduce((sum, share) => sum + share) / count;
  return shares.map((share) => share / mean);
}

/** Several times as fast in a loop over pixels as `Math.max`, which must look out for NaN and -0. */
function larger(a: number, b: number): number {
  return a > b ? a : b;
}
