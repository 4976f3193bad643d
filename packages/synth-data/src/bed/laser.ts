import {
  combineSpans,
  countPixels,
  intersectSpans,
  NOTHING,
  type Spans,
  splitSpans,
  subtractSpans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import { Anchorage } from "./anchorage.ts";
import { type Bed, PACKING } from "./bed.ts";
import { forEachRun, whereBetween } from "./masks.ts";
import type { Part } from "./part.ts";
import type { PixelArrayPool } from "./pixel-array-pool.ts";
import { Pose } from "./pose.ts";
import { type Mark, Material } from "./surface.ts";
import { type Curl, warpPart } from "./warp.ts";

/** Truth calls it warp from this lift, and a deviation from this offset or this much missing metal. */
const WARP_UM = 20;
const DEVIATION_MM = 0.5;
const DEVIATION_MM2 = 1;

/** Melts each layer's sections into the bed, wherever their parts have moved to and there is powder to melt. */
export class Laser {
  readonly anchorage: Anchorage;
  readonly #bed: Bed;

  constructor(bed: Bed, planes: PixelArrayPool) {
    this.#bed = bed;
    this.anchorage = new Anchorage(bed.grid, planes);
  }

  expose(
    reference: Spans,
    parts: ReadonlyMap<number, Part>,
    excluded: ReadonlySet<number>,
    curls: Curl[],
  ): void {
    const bed = this.#bed;
    const defects = bed.marks.filter((mark) => mark.kind !== "collision");
    const melted: Spans[] = [];
    bed.marks = [];
    for (const [value, section] of splitSpans(reference)) {
      const part = parts.get(value & ~SUPPORT)!;
      if (value < SUPPORT) part.plannedMm3 += this.#volumeMm3(section);
      if (excluded.has(part.id)) continue;
      if (value < SUPPORT) {
        melted.push(
          this.#buildPart(
            part,
            section,
            defects,
            curls.filter((curl) => curl.part === part.id),
          ),
        );
      } else {
        this.anchorage.addSupports(section, bed.layer);
        melted.push(this.#melt(subtractSpans(section, unmeltable(defects)), Material.support));
      }
    }
    bed.melted = uniteSpans(melted);
    bed.disturb(bed.melted);
    for (const mark of defects) bed.mark({ ...mark, spans: subtractSpans(mark.spans, bed.melted) });
  }

  #buildPart(part: Part, section: Spans, defects: Mark[], curls: Curl[]): Spans {
    const bed = this.#bed;
    const { grid } = bed;
    const { shape } = warpPart(part, section, curls, this.anchorage, {
      grid,
      number: bed.layer,
      thicknessUm: bed.layerUm,
    });
    const pose = new Pose(part, shape, grid);
    const scanned = pose.apply(section);
    const metal = this.#melt(subtractSpans(scanned, unmeltable(defects)), Material.melt);
    const missingPx = countPixels(scanned) - countPixels(metal);
    part.builtMm3 += this.#volumeMm3(section) * (1 - missingPx / Math.max(1, countPixels(scanned)));

    if (part.warpCause) {
      this.#lift(metal, pose);
      const spans = pose.apply(whereBetween(section, grid.width, this.anchorage.liftUm, WARP_UM));
      bed.mark({ key: `warp/${part.id}`, kind: "warp", cause: part.warpCause, part: part.id, spans });
    }
    const touching = defects.filter((mark) => intersectSpans(scanned, mark.spans).length > 0);
    const moved = pose.offsetMm >= DEVIATION_MM;
    if (moved || missingPx * grid.mmPerPx ** 2 >= DEVIATION_MM2) {
      const cause = moved ? (part.shovedBy ?? "warp") : touching.find(blocksMelting)!.kind;
      const spans = combineSpans(section, metal, (planned, built) => (planned && built ? 0 : 1));
      bed.mark({ key: `deviation/${part.id}/${cause}`, kind: "deviation", cause, part: part.id, spans });
    }
    if (moved || touching.length > 0) part.spoiledLayers++;
    return metal;
  }

  /** Turns the top of the powder to solid, which takes less room. */
  #melt(spans: Spans, into: number): Spans {
    const { heightUm, metalUm, material, owner, planeUm, layerUm, grid } = this.#bed;
    const meltDepthUm = layerUm / PACKING;
    forEachRun(spans, grid.width, (first, end, _row, value) => {
      for (let index = first; index < end; index++) {
        const solidUm = metalUm[index] - planeUm;
        // A ridge of powder melts away into the pool rather than building on top of it.
        const powderTopUm = heightUm[index] < 0 ? heightUm[index] : 0;
        const depthUm = powderTopUm - solidUm;
        const topUm =
          depthUm < 0
            ? solidUm
            : powderTopUm - (1 - PACKING) * (depthUm < meltDepthUm ? depthUm : meltDepthUm);
        heightUm[index] = topUm;
        metalUm[index] = planeUm + topUm;
      }
      material.fill(into, first, end);
      owner.fill(value & ~SUPPORT, first, end);
    });
    return spans;
  }

  #lift(metal: Spans, pose: Pose): void {
    const { heightUm, metalUm, planeUm, sinkUm, grid } = this.#bed;
    const { liftUm } = this.anchorage;
    forEachRun(metal, grid.width, (first, end, row) => {
      const plannedOrigin = pose.plannedRow(row) * grid.width;
      for (let index = first; index < end; index++) {
        const lift = liftUm[plannedOrigin + pose.plannedColumn(index - row * grid.width)];
        if (!(lift > 0 && lift - sinkUm > heightUm[index])) continue;
        heightUm[index] = lift - sinkUm;
        metalUm[index] = planeUm + heightUm[index];
        if (metalUm[index] > this.#bed.peakUm) this.#bed.peakUm = metalUm[index];
      }
    });
  }

  #volumeMm3(section: Spans): number {
    return (countPixels(section) * this.#bed.grid.mmPerPx ** 2 * this.#bed.layerUm) / 1000;
  }
}

function blocksMelting({ kind }: Mark): boolean {
  return kind === "short-feed" || kind === "debris";
}

/** Where there is no new powder, or a lump shields it. */
function unmeltable(defects: Mark[]): Spans {
  return defects.length === 0 ? NOTHING : uniteSpans(defects.filter(blocksMelting).map((mark) => mark.spans));
}
