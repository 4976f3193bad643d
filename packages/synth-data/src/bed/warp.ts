import { countPixels, type Grid, radians, SpanReader, type Spans } from "@bedtwin/scene";
import type { Anchorage } from "./anchorage.ts";
import { forEachRun } from "./masks.ts";
import type { Part } from "./part.ts";
import { type SectionShape, sectionShape } from "./section-shape.ts";

/** An overhang stiffens by a factor of e for each such thickness built on it. */
const STIFFENING_MM = 0.5;
/** An overhang up to this length does not lift: each layer levels more than it curls. */
const SELF_SUPPORTING_MM = 0.9;
/** Lift for each height built, for each millimetre of overhang beyond that. */
const CURL_PER_MM = 0.1;
/** A wall curls at its ends like an overhang of this share of its length, times its sway. */
const WALL_CURL = 0.002;
/** A section that appears all at once curls at its rim like an overhang of this share of its length. */
const JUMP_CURL = 0.015;
/** Shrinkage for each millimetre of mean overhang and each unit of energy above the usual, and its limit. */
const STRAIN_PER_MM = 2;
const MAX_STRAIN = 0.03;
/** The height over which shrinkage follows its cause. */
const STRAIN_LAG_MM = 1.5;
/** Sideways drift of a wall for each unit of lift and of sway. */
const BUCKLING = 0.15;

/** A scripted lift of one edge of a part, on top of what its geometry does. */
export interface Curl {
  part: number;
  umPerLayer: number;
  /** Which edge, as seen from the part's centre: 0 is +x, and 90 is +y. */
  towardsDeg: number;
  /** How far in from that edge the lift reaches. */
  sizeMm: number;
}

export interface Layer {
  grid: Grid;
  number: number;
  thicknessUm: number;
}

/** Adds a layer to a part and lets it cool: its lift, shrinkage and drift move on by one step. */
export function warp(
  part: Part,
  section: Spans,
  curls: Curl[],
  anchorage: Anchorage,
  layer: Layer,
): SectionShape {
  const thicknessMm = layer.thicknessUm / 1000;
  const fade = Math.exp(-thicknessMm / STIFFENING_MM);
  const shape = sectionShape(section, layer.grid);
  const overhang = anchorage.addSection(section, layer.number, fade);

  const growth = layer.number === 1 ? 0 : Math.max(0, 1 - countPixels(part.section) / shape.pixels);
  part.jumpMm = part.jumpMm * fade + JUMP_CURL * shape.lengthMm * growth;
  part.sway += thicknessMm / shape.thicknessMm ** 2;
  part.section = section;

  const heat = (Math.max(0, part.energy - 1) * overhang.sumMm) / shape.pixels;
  const strain = Math.min(MAX_STRAIN, STRAIN_PER_MM * heat);
  part.strain += (strain - part.strain) * (1 - Math.exp(-thicknessMm / STRAIN_LAG_MM));

  const mostCurlMm = part.energy * (overhang.longestMm + wallCurlMm(part, shape) + part.jumpMm);
  const level = part.warpCause === undefined && curls.length === 0 && mostCurlMm <= SELF_SUPPORTING_MM;
  if (!level) lean(part, shape, lift(part, shape, curls, anchorage, layer), layer.grid);
  return shape;
}

function wallCurlMm({ sway }: Part, { lengthMm, thicknessMm }: SectionShape): number {
  return WALL_CURL * (lengthMm - thicknessMm) * sway;
}

/** A section's lift in sum, with its moments about the centre in pixels, and its highest place. */
interface Lift {
  sumUm: number;
  momentX: number;
  momentY: number;
  peakUm: number;
  peakOverhangMm: number;
  peakScripted: boolean;
}

function lift(
  part: Part,
  shape: SectionShape,
  curls: Curl[],
  anchorage: Anchorage,
  { grid, thicknessUm }: Layer,
): Lift {
  const { overhangMm, liftUm } = anchorage;
  const { energy, jumpMm, section } = part;
  const { centreX, centreY, axisX, axisY } = shape;
  const wallMm = wallCurlMm(part, shape);
  const edges = curls.map((curl) => edgeOf(curl, section, grid));
  const perHalfLength = (2 * grid.mmPerPx) / shape.lengthMm;
  const total: Lift = { sumUm: 0, momentX: 0, momentY: 0, peakUm: 0, peakOverhangMm: 0, peakScripted: false };
  forEachRun(section, grid.width, (first, end, row) => {
    const y = row + 0.5 - centreY;
    for (let index = first, x = first - row * grid.width + 0.5 - centreX; index < end; index++, x++) {
      const along = ((x * axisX + y * axisY) * perHalfLength) ** 2;
      const outward = (x * x + y * y) * perHalfLength * perHalfLength;
      const curlMm =
        overhangMm[index] + wallMm * (along < 1 ? along : 1) + jumpMm * (outward < 1 ? outward : 1);
      let gainUm = CURL_PER_MM * thicknessUm * (energy * curlMm - SELF_SUPPORTING_MM);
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
      total.peakScripted = scriptedUm > 0;
    }
  });
  return total;
}

/** A lifted edge curls in towards the centre, and a wall leans over as well. */
function lean(part: Part, shape: SectionShape, total: Lift, grid: Grid): void {
  part.fragile = total.peakOverhangMm > SELF_SUPPORTING_MM / 2;
  if (total.peakUm === 0) {
    part.warpCause = undefined;
    part.driftMm = [0, 0];
    return;
  }
  const wallMm = wallCurlMm(part, shape);
  const strongest = Math.max(total.peakOverhangMm, wallMm, part.jumpMm);
  const trait =
    strongest === total.peakOverhangMm ? "overhang" : strongest === wallMm ? "thin-wall" : "section-change";
  part.warpCause = total.peakScripted ? "scripted" : (part.warpCause ?? trait);

  const { axisX, axisY, lengthMm } = shape;
  const liftMm = total.peakUm / 1000;
  const inward = (-2 * liftMm * grid.mmPerPx) / (lengthMm * total.sumUm);
  const aside = liftMm * BUCKLING * part.sway * Math.sign(axisX + axisY);
  // Rows count against y.
  part.driftMm = [inward * total.momentX - aside * axisY, -(inward * total.momentY + aside * axisX)];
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
