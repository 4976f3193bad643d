import { countPixels, type Grid, type Spans } from "@bedtwin/scene";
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
/** Shrinkage for each millimetre of mean overhang beyond `STRAIN_FREE_MM`, and the most there can be. */
const STRAIN_PER_MM = 0.08;
const STRAIN_FREE_MM = 0.1;
const MAX_STRAIN = 0.04;
/** The height over which shrinkage follows its cause. */
const STRAIN_LAG_MM = 2;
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

interface Layer {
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
  const { grid, thicknessUm } = layer;
  const thicknessMm = thicknessUm / 1000;
  const fade = Math.exp(-thicknessMm / STIFFENING_MM);
  const shape = sectionShape(section, grid);
  anchorage.addSection(section, layer.number, fade);

  const growth = layer.number === 1 ? 0 : Math.max(0, 1 - countPixels(part.section) / shape.pixels);
  part.jumpMm = part.jumpMm * fade + JUMP_CURL * shape.lengthMm * growth;
  part.sway += thicknessMm / shape.thicknessMm ** 2;
  part.section = section;

  const wallMm = WALL_CURL * (shape.lengthMm - shape.thicknessMm) * part.sway;
  const edges = curls.map((curl) => edgeOf(curl, section, grid));
  const { overhangMm, liftUm } = anchorage;
  const { energy, jumpMm } = part;
  const { centreX, centreY, axisX, axisY } = shape;
  const perHalfLength = (2 * grid.mmPerPx) / shape.lengthMm;
  const peak = { liftUm: 0, overhangMm: 0, scripted: false };
  // Overhang, lift, and the lift's moments about the centre. A typed array keeps the loop free of allocation.
  const sums = new Float64Array(4);
  forEachRun(section, grid.width, (first, end, row) => {
    const y = row + 0.5 - centreY;
    for (let index = first, x = first - row * grid.width + 0.5 - centreX; index < end; index++, x++) {
      const along = (x * axisX + y * axisY) * perHalfLength;
      const outward = (x * x + y * y) * perHalfLength * perHalfLength;
      const curlMm = overhangMm[index] + wallMm * Math.min(1, along * along) + jumpMm * Math.min(1, outward);
      let gainUm = CURL_PER_MM * thicknessUm * (energy * curlMm - SELF_SUPPORTING_MM);
      let scriptedUm = 0;
      for (const edge of edges) scriptedUm += edge(x + centreX, y + centreY);
      if (scriptedUm > 0) gainUm = Math.max(0, gainUm) + scriptedUm;
      const lift = Math.max(0, liftUm[index] + gainUm);
      liftUm[index] = lift;
      sums[0] += overhangMm[index];
      if (lift === 0) continue;
      sums[1] += lift;
      sums[2] += lift * x;
      sums[3] += lift * y;
      if (lift > peak.liftUm) {
        peak.liftUm = lift;
        peak.overhangMm = overhangMm[index];
        peak.scripted = scriptedUm > 0;
      }
    }
  });

  const strain = Math.min(
    MAX_STRAIN,
    STRAIN_PER_MM * Math.max(0, (energy * sums[0]) / shape.pixels - STRAIN_FREE_MM),
  );
  part.strain += (strain - part.strain) * (1 - Math.exp(-thicknessMm / STRAIN_LAG_MM));
  part.fragile = peak.overhangMm > SELF_SUPPORTING_MM / 2;
  if (peak.liftUm === 0) {
    part.warpCause = "";
    part.driftMm = [0, 0];
    return shape;
  }
  const strongest = Math.max(peak.overhangMm, wallMm, jumpMm);
  const trait =
    strongest === peak.overhangMm ? "overhang" : strongest === wallMm ? "thin-wall" : "section-change";
  part.warpCause = peak.scripted ? "scripted" : part.warpCause || trait;
  // A lifted edge curls in towards the centre, and a wall leans over as well. Rows count against y.
  const liftMm = peak.liftUm / 1000;
  const inward = (-liftMm * perHalfLength) / sums[1];
  const lean = liftMm * BUCKLING * part.sway * Math.sign(axisX + axisY);
  part.driftMm = [inward * sums[2] - lean * axisY, -(inward * sums[3] + lean * axisX)];
  return shape;
}

/** The lift that a scripted curl gives at each position: all of it at the section's edge, and none further in. */
function edgeOf(
  { umPerLayer, towardsDeg, sizeMm }: Curl,
  section: Spans,
  grid: Grid,
): (x: number, y: number) => number {
  const towardsX = Math.cos((towardsDeg * Math.PI) / 180);
  const towardsY = -Math.sin((towardsDeg * Math.PI) / 180);
  let edge = -Infinity;
  for (let at = 0; at < section.length; at += 4) {
    const x = towardsX > 0 ? section[at + 2] - 0.5 : section[at + 1] + 0.5;
    edge = Math.max(edge, x * towardsX + (section[at] + 0.5) * towardsY);
  }
  const perSize = grid.mmPerPx / sizeMm;
  return (x, y) => umPerLayer * Math.max(0, 1 - (edge - x * towardsX - y * towardsY) * perSize);
}
