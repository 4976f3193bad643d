import { type Grid, radians, SpanReader, type Spans } from "@bedtwin/scene";
import type { WarpCause } from "../mechanics/lift-demand.ts";
import { type SectionShape, sectionShape } from "../mechanics/section-shape.ts";
import type { Anchorage } from "./anchorage.ts";
import { forEachRun } from "./masks.ts";
import type { Part } from "./part.ts";

/** An overhang fades by a factor of e for each such thickness built on it, so on a slope it is this times the cotangent. */
const STIFFENING_MM = 0.5;
/** Lift follows what the mechanics demands over this height, and gains at most so many layers' thickness in a layer. */
const LIFT_LAG_MM = 1;
const MOST_GAIN_LAYERS = 1.5;
/** Where nothing drives it, each layer levels this share of its thickness. */
const LEVELLING = 0.09;
/** The blade can tear off a ledge that overhangs by this much. */
const FRAGILE_OVERHANG_MM = 0.45;
/** Shrinkage for each millimetre of mean overhang and each unit of energy above the usual, and its limit. */
const STRAIN_PER_MM = 2;
const MAX_STRAIN = 0.03;
/** The height over which shrinkage follows its cause. */
const STRAIN_LAG_MM = 1.5;

/** A scripted lift of one edge of a part, on top of what its geometry does. */
export interface Curl {
  part: number;
  umPerLayer: number;
  /** Which edge, as seen from the part's centre: 0 is +x, and 90 is +y. */
  towardsDeg: number;
  /** How far in from that edge the lift reaches. */
  sizeMm: number;
}

export interface MeltedLayer {
  grid: Grid;
  number: number;
  thicknessUm: number;
}

/** A part's top once a layer has cooled. */
export interface WarpedTop {
  shape: SectionShape;
  /** How high it stands at its highest pixel, where that is in the grid, and why. */
  liftUm: number;
  peak?: number;
  cause?: WarpCause | "scripted";
  /** Of its flattest overhang. */
  cotangent: number;
}

/** Adds a layer to a part and lets it cool: its lift, shrinkage and drift move on by one step. */
export function warpPart(
  part: Part,
  section: Spans,
  curls: Curl[],
  anchorage: Anchorage,
  layer: MeltedLayer,
): WarpedTop {
  const thicknessMm = layer.thicknessUm / 1000;
  const fade = Math.exp(-thicknessMm / STIFFENING_MM);
  const shape = sectionShape(section, layer.grid);
  const overhang = anchorage.addSection(section, layer.number, fade);

  part.section = section;

  const heat = (Math.max(0, part.energy - 1) * overhang.sumMm) / shape.pixels;
  const strain = Math.min(MAX_STRAIN, STRAIN_PER_MM * heat);
  part.strain += (strain - part.strain) * (1 - Math.exp(-thicknessMm / STRAIN_LAG_MM));

  const { demand } = part;
  const cotangent = overhang.longestMm / STIFFENING_MM;
  demand.moveTo(layer.number * thicknessMm);
  const isLevel = part.warpCause === undefined && curls.length === 0 && demand.isLevel(cotangent);
  const total = isLevel ? undefined : lift(part, shape, curls, anchorage, layer);
  if (total) lean(part, shape, total, layer.grid);
  return { shape, liftUm: total?.peakUm ?? 0, peak: total?.peak, cause: total?.peakCause, cotangent };
}

/** A section's lift in sum, with its moments about the centre in pixels, and its highest place. */
interface Lift {
  sumUm: number;
  momentX: number;
  momentY: number;
  peakUm: number;
  peak: number;
  peakOverhangMm: number;
  peakCause: WarpCause | "scripted";
}

function lift(
  part: Part,
  shape: SectionShape,
  curls: Curl[],
  anchorage: Anchorage,
  { grid, thicknessUm }: MeltedLayer,
): Lift {
  const { overhangMm, liftUm } = anchorage;
  const { demand, section } = part;
  const { centreX, centreY } = shape;
  const edges = curls.map((curl) => edgeOf(curl, section, grid));
  const followed = 1 - Math.exp(-thicknessUm / 1000 / LIFT_LAG_MM);
  const total: Lift = {
    sumUm: 0,
    momentX: 0,
    momentY: 0,
    peakUm: 0,
    peak: 0,
    peakOverhangMm: 0,
    peakCause: "overhang",
  };
  forEachRun(section, grid.width, (first, end, row) => {
    const y = row + 0.5 - centreY;
    for (let index = first, x = first - row * grid.width + 0.5 - centreX; index < end; index++, x++) {
      const demandUm = demand.at(index - row * grid.width, row, overhangMm[index] / STIFFENING_MM);
      let gainUm =
        demandUm > 0
          ? Math.min(MOST_GAIN_LAYERS * thicknessUm, followed * (demandUm - liftUm[index]))
          : -LEVELLING * thicknessUm;
      let scriptedUm = 0;
      for (let at = 0; at < edges.length; at++) {
        const { atOrigin, perColumn, perRow } = edges[at];
        const edgeUm = atOrigin + perColumn * (x + centreX) + perRow * (y + centreY);
        if (edgeUm > 0) scriptedUm += edgeUm;
      }
      if (scriptedUm > 0) gainUm = Math.max(0, gainUm) + scriptedUm;
      const liftedUm = liftUm[index] + gainUm;
      liftUm[index] = liftedUm > 0 ? liftedUm : 0;
      if (liftedUm <= 0) continue;
      total.sumUm += liftedUm;
      total.momentX += liftedUm * x;
      total.momentY += liftedUm * y;
      if (liftedUm <= total.peakUm) continue;
      total.peakUm = liftedUm;
      total.peakOverhangMm = overhangMm[index];
      total.peak = index;
      total.peakCause = scriptedUm > 0 ? "scripted" : demand.cause;
    }
  });
  return total;
}

/** A lifted edge curls in towards the centre. */
function lean(part: Part, shape: SectionShape, total: Lift, grid: Grid): void {
  part.fragile = total.peakOverhangMm > FRAGILE_OVERHANG_MM || total.peakCause === "thin-wall";
  if (total.peakUm === 0) {
    part.warpCause = undefined;
    part.driftMm = [0, 0];
    return;
  }
  if (part.warpCause === undefined || total.peakCause === "scripted") part.warpCause = total.peakCause;
  const inward = (-2 * (total.peakUm / 1000) * grid.mmPerPx) / (shape.lengthMm * total.sumUm);
  // Rows count against y.
  part.driftMm = [inward * total.momentX, -inward * total.momentY];
}

/** A scripted curl as a sloping plane: its full lift at the section's edge, and none `sizeMm` further in. */
function edgeOf(
  curl: Curl,
  section: Spans,
  grid: Grid,
): { atOrigin: number; perColumn: number; perRow: number } {
  const slope = (curl.umPerLayer * grid.mmPerPx) / curl.sizeMm;
  const perColumn = slope * Math.cos(radians(curl.towardsDeg));
  const perRow = -slope * Math.sin(radians(curl.towardsDeg));
  let highest = -Infinity;
  for (const run = new SpanReader(section); run.next();) {
    const x = perColumn > 0 ? run.end - 0.5 : run.start + 0.5;
    highest = Math.max(highest, x * perColumn + (run.row + 0.5) * perRow);
  }
  return { atOrigin: curl.umPerLayer - highest, perColumn, perRow };
}
