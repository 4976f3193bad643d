import {
  type Grid,
  gridOf,
  type Machine,
  type Plan,
  type PlannedPart,
  type Point,
  type Spans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import { Random } from "../random.ts";
import { drawOutline, type Outline, randomOutline, solid } from "./outlines.ts";
import { scatter } from "./scatter.ts";

/** An outline is drawn for a radius of this share of its room, since most reach further than they are asked to. */
const FILL = 0.85;
const LEAST_ROOM_PX = 12;

/** A part as a stack of stages, each with a section of its own that narrows and turns as it rises. */
interface Design {
  seed: number;
  roomPx: number;
  stageLayers: number;
  lastLayer: number;
}

interface Standing {
  design: Design;
  at: Point;
  turn: number;
}

/** A whole plate of parts of any section, with their supports. They are drawn directly, with no solids to slice. */
export function randomPlate(random: Random, machine: Machine, layerUm: number, layerCount: number): Plan {
  const grid = gridOf(machine);
  const sidePx = Math.min(grid.width, grid.height);
  const design = (roomPx: number, ends: boolean): Design => ({
    seed: random.integer(0, 2 ** 31),
    roomPx: Math.max(LEAST_ROOM_PX, roomPx),
    stageLayers: random.integer(200, 900),
    lastLayer: Math.round(layerCount * (ends ? Math.min(1, random.between(0.4, 2)) : 1)),
  });
  const standing = random.chance(0.2)
    ? inRows(random, grid, design(sidePx * random.logBetween(0.05, 0.16), false))
    : scattered(
        random,
        grid,
        Array.from({ length: random.logBetween(4, 24) }, () => sidePx * random.logBetween(0.035, 0.24))
          .sort((a, b) => b - a)
          .map((roomPx, rank) => design(roomPx, rank > 1)),
      );
  return {
    name: "generated",
    machine,
    grid,
    layerUm,
    layerCount,
    parts: standing.map(({ design: { roomPx, lastLayer }, at }, index): PlannedPart => {
      const corner = (reachPx: number): Point => at.map((place) => (place + reachPx) * grid.mmPerPx) as Point;
      const heightMm = (lastLayer * layerUm) / 1000;
      return {
        id: index + 1,
        name: `part ${index + 1}`,
        boundsMm: [
          [...corner(-roomPx), 0],
          [...corner(roomPx), heightMm],
        ],
        energy: 1,
      };
    }),
    notes: [],
    reference: (layer) =>
      uniteSpans(standing.flatMap((part, index) => sectionOf(part, index + 1, layer, grid))),
  };
}

function scattered(random: Random, { width, height }: Grid, designs: Design[]): Standing[] {
  const rooms = designs.map(({ roomPx }) => roomPx);
  return scatter(random, rooms, [width, height]).flatMap((at, index) =>
    at ? { design: designs[index], at, turn: randomTurn(random) } : [],
  );
}

/** Copies of one part, as in series production. */
function inRows(random: Random, { width, height }: Grid, design: Design): Standing[] {
  const pitchPx = 2 * design.roomPx * random.between(1, 1.4);
  const [xs, ys] = [width, height].map((length) => {
    const count = Math.max(1, Math.min(Math.floor(length / pitchPx), random.integer(2, 6)));
    const first = pitchPx / 2 + random.next() * (length - count * pitchPx);
    return Array.from({ length: count }, (_, copy) => first + copy * pitchPx);
  });
  const turn = randomTurn(random);
  return ys.flatMap((y) => xs.map((x): Standing => ({ design, at: [x, y], turn })));
}

function randomTurn(random: Random): number {
  return random.chance(0.3) ? (random.integer(0, 3) * Math.PI) / 2 : random.between(0, 2 * Math.PI);
}

/** The part's metal and any supports; where they overlap, the first stands. */
function sectionOf({ design, at, turn }: Standing, id: number, layer: number, grid: Grid): Spans[] {
  const { seed, roomPx, stageLayers, lastLayer } = design;
  if (layer > lastLayer) return [];
  const random = new Random(seed, "dataset-stage", Math.floor(layer / stageLayers));
  const risen = (layer % stageLayers) / stageLayers;
  const scale = 1 - risen * random.between(0, 0.2);
  const twist = random.chance(0.3) ? risen * random.between(-1, 1) : 0;
  const draw = (outline: Outline, [x, y]: Point, value: number): Spans => {
    const placed = outline.map((loop) => loop.map(([u, v]): Point => [x + scale * u, y + scale * v]));
    return drawOutline(placed, at, turn + twist, grid, value);
  };
  const metal = draw(outlineWithin(random, roomPx), [0, 0], id);
  if (!random.chance(0.15)) return [metal];
  const block = draw(solid(random, roomPx * random.between(0.35, 0.55)), [0.35 * roomPx, 0], id + SUPPORT);
  return random.chance(0.5) ? [metal, block] : [block, metal];
}

function outlineWithin(random: Random, roomPx: number): Outline {
  for (;;) {
    const outline = randomOutline(random, FILL * roomPx);
    if (outline.every((loop) => loop.every(([x, y]) => x * x + y * y < roomPx * roomPx))) return outline;
  }
}
