import {
  countPixels,
  mapSpans,
  measureSpans,
  type Point,
  SpanReader,
  type Spans,
  subtractSpans,
  SUPPORT,
  toMm,
} from "@bedtwin/scene";
import type { Random } from "../random.ts";
import type { Bed } from "./bed.ts";
import type { Lanes } from "./lanes.ts";
import { whereBetween } from "./masks.ts";
import type { EventOrigin } from "./stroke.ts";
import { Material } from "./surface.ts";

const SPECKS_PER_MM2 = 0.05;
const MAX_SPECKS = 400;
const MEAN_FLIGHT_MM = 15;
/** Truth calls it spatter where soot lies at least this thick. */
const LABELLED_SOOT = 48;
/** Melting this far along the gas flow makes a plume as thick as it gets, nearly. */
const SATURATING_MM = 3;

/** Soot that the gas fails to carry off the bed. */
export interface Plume extends EventOrigin {
  /** How far downwind it falls to a third. */
  sizeMm: number;
  /** From 0 to 1. */
  strength: number;
}

/** Scatters the few large grains that any melting throws downwind. */
export function throwSpecks(bed: Bed, { heading }: Lanes, random: Random): void {
  const { melted, grid } = bed;
  const pixels = countPixels(melted);
  const count = Math.min(MAX_SPECKS, Math.round(pixels * grid.mmPerPx ** 2 * SPECKS_PER_MM2));
  const run = new SpanReader(melted);
  for (let speck = 0, passed = 0; speck < count; speck++) {
    const pixel = ((speck + random.next()) / count) * pixels;
    for (; passed + run.end - run.start <= pixel; run.next()) passed += run.end - run.start;
    const [x, y] = toMm(grid, run.start + pixel - passed, run.row + 0.5);
    const flightMm = -MEAN_FLIGHT_MM * Math.log(1 - random.next());
    const asideMm = random.normal() * (1 + flightMm / 4);
    const place: Point = [
      x + heading[0] * flightMm - heading[1] * asideMm,
      y + heading[1] * flightMm + heading[0] * asideMm,
    ];
    const diameterUm = random.logBetween(50, 300);
    const onBed =
      Math.min(...place) >= 0 &&
      place[0] < grid.width * grid.mmPerPx &&
      place[1] < grid.height * grid.mmPerPx;
    if (onBed) bed.specks.push({ at: place, diameterUm });
  }
}

/** Carries a plume downwind from what was melted, widening and thinning as it goes. */
export function depositSoot(bed: Bed, gas: Lanes, { sizeMm, strength, ...origin }: Plume): void {
  const { grid, soot, material, owner } = bed;
  const source = mapSpans(bed.melted, (value) =>
    Number(origin.part === undefined || (value & ~SUPPORT) === origin.part),
  );
  if (source.length === 0) return;
  const corners = measureSpans(source, grid).box.map((corner) => gas.locate(corner));
  const [lanes, steps] = [corners.map(({ lane }) => lane), corners.map(({ step }) => step)];
  const sizePx = sizeMm / grid.mmPerPx;
  const [first, end] = gas.band(
    (lanes[0] + lanes[1]) / 2,
    Math.abs(lanes[1] - lanes[0]) * grid.mmPerPx + sizeMm,
  );
  const fromStep = Math.round(Math.min(...steps));
  const toStep = Math.min(gas.steps, Math.round(Math.max(...steps) + 4 * sizePx));

  const kept = Math.exp(-1 / sizePx);
  const pickUp = 1 - Math.exp(-grid.mmPerPx / SATURATING_MM);
  const load = new Float32Array(gas.count + 2);
  const { part } = origin;
  // In a function of its own, the hot loop is compiled once, and not again with all that surrounds it.
  const blow = (step: number): void => {
    for (let lane = first, before = 0; lane < end; lane++) {
      const here = load[lane + 1];
      let carried = (kept * (before + here + load[lane + 2])) / 3;
      before = here;
      const index = gas.index(lane, step);
      const molten = material[index] === Material.melt || material[index] === Material.support;
      if (!molten) soot[index] = Math.max(soot[index], 255 * strength * carried);
      else if (part === undefined || owner[index] === part) carried += (1 - carried) * pickUp;
      load[lane + 1] = carried;
    }
  };
  for (let step = fromStep; step < toStep; step++) blow(step);
  const dusted: Spans = whereBetween(
    gas.spans([first, end], () => fromStep, toStep),
    grid.width,
    soot,
    1,
  );
  bed.disturb(dusted);
  bed.mark({
    ...origin,
    kind: "spatter",
    spans: subtractSpans(whereBetween(dusted, grid.width, soot, LABELLED_SOOT), bed.melted),
  });
}
