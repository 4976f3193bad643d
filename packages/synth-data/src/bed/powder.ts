import { clamp, NOTHING, paintSpans, type Spans, subtractSpans, uniteSpans } from "@bedtwin/scene";
import { type Bed, GRAIN_UM } from "./bed.ts";
import { Feeder, needsAfter } from "./feeder.ts";
import type { Lanes } from "./lanes.ts";
import { forEachRun, whereBetween } from "./masks.ts";
import { wallsOf } from "./pit.ts";
import type { PixelArrayPool } from "./pixel-array-pool.ts";
import { Slump } from "./slump.ts";
import type { EventOrigin, Stroke } from "./stroke.ts";
import { Material } from "./surface.ts";

/** Where the powder has gone, in cubic millimetres of loose powder. */
export interface PowderLedger {
  suppliedMm3: number;
  /** Pushed off the far end of the bed. */
  overflowMm3: number;
}

const LOW_DOSE: EventOrigin = { key: "low-dose", cause: "low-dose" };

/** Heights are kept to seven digits, so a lane that lacks no more than this has enough. */
const ROUNDING_UM = 0.5;

/** Spreads each dose over the bed, lane by lane, losing none of it. Amounts are µm of depth on one pixel. */
export class Spreader {
  readonly ledger: PowderLedger = { suppliedMm3: 0, overflowMm3: 0 };
  readonly #bed: Bed;
  readonly #lanes: Lanes;
  readonly #feeder: Feeder;
  readonly #slump: Slump;
  /** Where the blade's edge passes in the present stroke, above its plane. */
  readonly #edgeUm: Float32Array;
  /** What each lane needs for the present layer, without what earlier layers lacked. */
  #layerNeeds: Float64Array = new Float64Array();
  /** The recorded cause of a hollow. It is kept until the hollow is filled. */
  #shortage = LOW_DOSE;

  constructor(bed: Bed, lanes: Lanes, seed: number, planes: PixelArrayPool) {
    this.#bed = bed;
    this.#lanes = lanes;
    this.#feeder = new Feeder(lanes, bed.layerUm, seed);
    this.#slump = new Slump(bed, seed);
    this.#edgeUm = planes.take(Float32Array, bed.heightUm.length);
  }

  /** `dropUm` is how far the plate was lowered since the last stroke, and `melted` what the laser has melted since. */
  spread(stroke: Stroke, dropUm: number, melted: Spans): void {
    const bed = this.#bed;
    const { width } = bed.grid;
    const ridges = new Float64Array(this.#lanes.count);
    const shaped = this.#shapeEdge(stroke, ridges);
    const pits = uniteSpans(
      stroke.reliefs.filter(({ kind }) => kind === "short-feed").map(({ spans }) => spans),
    );
    this.#sinkPlateUnder(pits);
    const uneven = uniteSpans([bed.disturbed, shaped]);
    const needs = this.#needs(uneven, dropUm);
    if (dropUm > 0) {
      // Metal that has lifted, or is still thin, sinks less than it would in a settled build.
      const leastUm = dropUm * this.#lanes.steps;
      this.#layerNeeds = needsAfter(melted, this.#lanes, dropUm).map((need, lane) =>
        clamp(needs[lane], leastUm, need),
      );
    }
    const supplies = this.#feeder.supply(stroke, this.#layerNeeds);
    const isDoseLow = supplies.some((supply, lane) => supply + ROUNDING_UM < this.#layerNeeds[lane]);
    const starved = this.#share(withRidgesFed(supplies, needs, ridges), needs, dropUm);
    this.#shortage = stroke.shortage ?? (isDoseLow || starved.length === 0 ? LOW_DOSE : this.#shortage);

    const covered = subtractSpans(uneven, starved);
    const showing = this.#cover(covered);
    forEachRun(starved, width, (first, end) => {
      for (let index = first; index < end; index++) bed.heightUm[index] -= dropUm;
    });
    const unfed = uniteSpans([starved, pits, starved.length > 0 ? this.#slump.settle(starved) : NOTHING]);
    this.#uncover(unfed);
    paintSpans(shaped, this.#edgeUm, width, 0);

    const raised = showing
      ? whereBetween(covered, width, bed.material, Material.raised, Material.raised)
      : NOTHING;
    bed.disturbed = uniteSpans([shaped, unfed, raised]);
    bed.mark({ ...this.#shortage, kind: "short-feed", spans: unfed, walls: wallsOf(unfed, bed) });
    for (const { heightUm: _, ...mark } of stroke.reliefs) {
      bed.mark({ ...mark, spans: subtractSpans(subtractSpans(mark.spans, unfed), raised) });
    }
  }

  /** Adds each lane's powder to the ledger, and returns the pixels that it does not reach. */
  #share(supplies: Float64Array, needs: Float64Array, dropUm: number): Spans {
    const { count, steps, grid } = this.#lanes;
    const mm3 = grid.mmPerPx ** 2 / 1000;
    const reach = new Int32Array(count).fill(steps);
    supplies.forEach((supply, lane) => {
      this.ledger.suppliedMm3 += supply * mm3;
      if (supply + ROUNDING_UM >= needs[lane]) this.ledger.overflowMm3 += (supply - needs[lane]) * mm3;
      else reach[lane] = this.#runOut(lane, supply, dropUm);
    });
    return reach.some((step) => step < steps)
      ? this.#lanes.spans([0, count], (lane) => reach[lane])
      : NOTHING;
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

  /** Also adds to `ridges` what each lane leaves above the plane. */
  #shapeEdge({ lanes, reliefs }: Stroke, ridges: Float64Array): Spans {
    const { width } = this.#bed.grid;
    for (const relief of reliefs) {
      forEachRun(relief.spans, width, (first, end, row) => {
        for (let index = first; index < end; index++) {
          const column = index - row * width;
          const lane = lanes.laneAt(column, row);
          const heightUm = relief.heightUm(lanes.stepAt(column, row), lane);
          this.#edgeUm[index] += heightUm;
          ridges[lane] += larger(0, heightUm);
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

  /** Finds what lies on top where no new powder does. */
  #uncover(spans: Spans): void {
    const { heightUm, metalUm, material, planeUm, grid } = this.#bed;
    forEachRun(spans, grid.width, (first, end) => {
      for (let index = first; index < end; index++) {
        if (heightUm[index] - (metalUm[index] - planeUm) >= GRAIN_UM) material[index] = Material.stale;
        else material[index] = metalUm[index] > 0 ? Material.uncovered : Material.plate;
      }
    });
  }
}

/** The powder that runs out through a nick comes from the whole heap, as long as any lane has some to spare. */
function withRidgesFed(supplies: Float64Array, needs: Float64Array, ridges: Float64Array): Float64Array {
  const wanted = ridges.map((ridge, lane) => clamp(needs[lane] - supplies[lane], 0, ridge));
  const spare = supplies.map((supply, lane) => clamp(supply - needs[lane], 0, supply));
  const [allWanted, allSpare] = [wanted, spare].map((amounts) =>
    amounts.reduce((sum, amount) => sum + amount),
  );
  const moved = Math.min(allWanted, allSpare);
  if (moved === 0) return supplies;
  return supplies.map((supply, lane) => supply + moved * (wanted[lane] / allWanted - spare[lane] / allSpare));
}

/** Several times as fast in a loop over pixels as `Math.max`, which must look out for NaN and -0. */
function larger(a: number, b: number): number {
  return a > b ? a : b;
}
