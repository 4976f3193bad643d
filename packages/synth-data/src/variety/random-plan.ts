import {
  combineSpans,
  dilateSpans,
  type Grid,
  gridOf,
  type Machine,
  measureSpans,
  NOTHING,
  type Plan,
  type PlannedPart,
  type Point,
  type Spans,
  splitSpans,
  subtractSpans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import type { Random } from "../random.ts";
import { beam, coupon, drawOutline, randomOutline, solid } from "./outlines.ts";

const LAYER_UM = 40;
const MOST_COUPONS = 30;

interface Sections {
  /** For each part, in the order of their ids. */
  metal: Spans[];
  supports: Spans[];
}

/**
 * A few equal layers from the middle of some build: parts of any section, with the supports of what is to be
 * built above them. They are drawn directly, as slicing solids would take longer than photographing them.
 */
export function randomPlan(random: Random, machine: Machine, layerCount: number): Plan {
  const grid = gridOf(machine);
  const { metal, supports } = (random.chance(0.3) ? coupons : assortedParts)(random, grid);
  const reference = uniteSpans([...metal, ...supports]);
  const sections = splitSpans(reference);
  const parts = metal.map((_, index): PlannedPart => {
    const section = sections.get(index + 1);
    const [min, max] = section ? measureSpans(section, grid).box : [[0, 0] as Point, [0, 0] as Point];
    return {
      id: index + 1,
      name: `part ${index + 1}`,
      boundsMm: [
        [...min, 0],
        [...max, (layerCount * LAYER_UM) / 1000],
      ],
      energy: 1,
    };
  });
  return {
    name: "random",
    machine,
    grid,
    layerUm: LAYER_UM,
    layerCount,
    parts,
    notes: [],
    reference: () => reference,
  };
}

/** Parts of any section, which may overlap. */
function assortedParts(random: Random, grid: Grid): Sections {
  const crowded = random.chance(0.12);
  const barred = random.chance(0.08);
  const metal: Spans[] = [];
  const supports: Spans[] = [];
  for (let id = 1, count = random.integer(2, 6); id <= count; id++) {
    const radius =
      grid.width * (crowded && id === 1 ? random.between(0.35, 0.9) : random.logBetween(0.06, 0.33));
    const at: Point = [grid.width * random.between(0.08, 0.92), grid.height * random.between(0.08, 0.92)];
    const square = random.chance(0.3) ? (random.integer(0, 3) * Math.PI) / 2 : undefined;
    const turn = barred ? 0 : (square ?? random.between(0, 2 * Math.PI));
    const outline = (crowded && id === 1 ? solid : barred ? beam : randomOutline)(random, radius);
    const section = drawOutline(outline, at, turn, grid, id);
    metal.push(section);
    if (!random.chance(barred ? 0.7 : 0.42)) continue;
    // Supports stand under an overhang beside the part, or go on where the part's own section will begin later.
    const aside: Point = [at[0] + radius * random.between(-1, 1), at[1] + radius * random.between(-1, 1)];
    const blockPx = Math.min(90, radius * random.between(0.5, 1.3));
    const shape = barred
      ? beam(random)
      : random.chance(0.7)
        ? solid(random, blockPx)
        : randomOutline(random, radius);
    const block = drawOutline(shape, aside, turn, grid, id + SUPPORT);
    if (random.chance(0.5)) {
      supports.push(block);
    } else {
      supports.push(combineSpans(dilateSpans(section, grid, random.integer(0, 1)), block, (a, b) => a && b));
      metal[id - 1] = subtractSpans(section, block);
    }
  }
  return { metal, supports };
}

/** Rows of one solid shape, as on most test plates. Some may be no further than their supports. */
function coupons(random: Random, grid: Grid): Sections {
  const radius = grid.width * random.logBetween(0.035, 0.16);
  const stretch = random.chance(0.65) ? 1 : random.between(2, 6);
  const outline = coupon(random, radius, stretch);
  const pitch = [stretch, 1].map((length) => radius * (2 * length + random.logBetween(0.3, 4)));
  const [turn, stray] = [random.chance(0.4) ? 0 : random.between(-0.5, 0.5), random.pick([0, 0, 0.3])];
  const [upright, supported] = [random.chance(0.5), random.pick([0, 0, 0, 0.3, 0.8])];
  const sections: Sections = { metal: [], supports: [] };
  for (let down = pitch[1] * random.between(0.2, 0.8); down < grid.height; down += pitch[1]) {
    for (
      let across = 0.5 * pitch[0] * random.between(1, 1 + stray);
      across < grid.width;
      across += pitch[0]
    ) {
      const isFirst = sections.metal.length === 0;
      if (!isFirst && (sections.metal.length === MOST_COUPONS || random.chance(0.1))) continue;
      const at: Point = upright ? [down, across] : [across, down];
      const own = turn + (upright ? Math.PI / 2 : 0) + (stretch > 1 ? 0 : stray * random.normal());
      const id = sections.metal.length + 1;
      const isSupport = !isFirst && random.chance(supported);
      sections.metal.push(isSupport ? NOTHING : drawOutline(outline, at, own, grid, id));
      if (isSupport) sections.supports.push(drawOutline(outline, at, own, grid, id + SUPPORT));
    }
  }
  return sections.metal.length > 0 ? sections : assortedParts(random, grid);
}
