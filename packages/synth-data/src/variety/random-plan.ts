import {
  combineSpans,
  dilateSpans,
  gridOf,
  type Machine,
  measureSpans,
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
import { beam, drawOutline, randomOutline, solid } from "./outlines.ts";

const LAYER_UM = 40;

/**
 * A few equal layers from the middle of some build: parts of any section, with the supports of what is to be
 * built above them. They are drawn directly, as slicing solids would take longer than photographing them.
 */
export function randomPlan(random: Random, machine: Machine, layerCount: number): Plan {
  const grid = gridOf(machine);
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
