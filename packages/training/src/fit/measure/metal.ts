import {
  combineSpans,
  dilateSpans,
  type GreyImage,
  type Grid,
  paintSpans,
  SpanReader,
  type Spans,
  sumBy,
} from "@bedtwin/scene";
import { RunningStats } from "./statistics.ts";

/** Metal is held against the powder in the same square, which is a few scan stripes wide. */
const BLOCK_MM = 16;

/** Nearby powder lies between these distances from metal. The nearest pixels may be either. */
const NEARBY_PX = [2, 8];

/** Fine texture is no longer correlated at this distance, and stripes still are. */
const TEXTURE_PX = 3;

const SATURATED_GREY = 250;
const FEWEST_PIXELS = 20;

/** Of the variance of the parts' places; parts nearer together than this say little about the whole bed. */
const LEAST_SCATTER = 0.01;

const Zone = { powder: 1, rim: 2, core: 3 } as const;

/** Brightnesses are multiples of the nearby powder's, and textures are standard deviations over the mean. */
export interface MetalLook {
  /** The mean brightness of parts. */
  contrast: number;
  /** That of their outermost pixels, and of the rest. */
  rim: number;
  core: number;
  /** The share of their pixels at grey 250 or more. */
  saturated: number;
  /** From pixel to pixel, and the share of its variance that neighbours do not have in common. */
  texture: number;
  fineness: number;
  /** What varies over a few millimetres. */
  stripes: number;
  /** What varies from layer to layer. */
  sheen: number;
  /** The change in the logarithm of brightness across the bed, towards the right and the back. */
  slope: [x: number, y: number];
}

/** The parts of one layer and the powder around them, on the bed's grid. */
export class LayerRegions {
  readonly grid: Grid;
  readonly metal: Spans;
  /** Each run's value is its zone. */
  readonly zones: Spans;
  readonly #zonePixels: Uint8Array;

  constructor(grid: Grid, metal: Spans) {
    const [gap, reach] = NEARBY_PX.map((radius) => dilateSpans(metal, grid, radius));
    const nearOutside = dilateSpans(
      combineSpans(gap, metal, (near, part) => +(near && !part)),
      grid,
      1,
    );
    const parts = combineSpans(metal, nearOutside, (part, rim) => part && (rim ? Zone.rim : Zone.core));
    const powder = combineSpans(reach, gap, (near, tooNear) => (near && !tooNear ? Zone.powder : 0));
    this.grid = grid;
    this.metal = metal;
    this.zones = combineSpans(parts, powder, (a, b) => a || b);
    this.#zonePixels = paintSpans(this.zones, new Uint8Array(grid.width * grid.height), grid.width);
  }

  /** The greys in each square of the bed that holds both metal and powder. */
  blocksOf({ data }: GreyImage): Block[] {
    const { zones } = this;
    const { width, height, mmPerPx } = this.grid;
    const zonePixels = this.#zonePixels;
    const sidePx = Math.max(24, Math.round(BLOCK_MM / mmPerPx));
    const across = Math.ceil(width / sidePx);
    const blocks: Block[] = [];
    for (const run = new SpanReader(zones); run.next();) {
      const [row, zone] = [run.row, run.value];
      const first = Math.floor(row / sidePx) * across;
      for (let column = run.start; column < run.end; column++) {
        const block = (blocks[first + Math.floor(column / sidePx)] ??= new Block(
          column / width,
          1 - row / height,
        ));
        const at = row * width + column;
        const grey = data[at];
        if (zone === Zone.powder) {
          block.powder.add(grey);
          continue;
        }
        if (grey >= SATURATED_GREY) block.saturated++;
        if (zone === Zone.rim) {
          block.rim.add(grey);
          continue;
        }
        block.core.add(grey);
        const step = (row + column) & 1 ? 1 : width;
        const far = at + TEXTURE_PX * step;
        if (zonePixels[at + step] === Zone.core) block.near.add((grey - data[at + step]) ** 2 / 2);
        if (zonePixels[far] === Zone.core) block.far.add((grey - data[far]) ** 2 / 2);
      }
    }
    return blocks.filter(
      ({ powder, rim }) => powder.count >= FEWEST_PIXELS && powder.mean > 0 && rim.count > 0,
    );
  }
}

class Block {
  readonly place: [x: number, y: number];
  readonly powder = new RunningStats();
  readonly rim = new RunningStats();
  readonly core = new RunningStats();
  /** Half the squared difference of core pixels that are neighbours, and that are a little apart. */
  readonly near = new RunningStats();
  readonly far = new RunningStats();
  saturated = 0;

  constructor(x: number, y: number) {
    this.place = [x, y];
  }
}

/** Measures parts in rectified frames. Undefined if they show next to none. */
export function measureMetal(
  frames: readonly { bed: GreyImage; section: LayerRegions }[],
): MetalLook | undefined {
  const layers = frames.map(({ bed, section }) => section.blocksOf(bed)).filter((each) => each.length > 0);
  const blocks = layers.flat();
  const count = (zone: "rim" | "core"): number => sumBy(blocks, (block) => block[zone].count);
  const pixels = count("rim") + count("core");
  if (pixels < 10 * FEWEST_PIXELS) return undefined;

  const rim = brightnessOf(blocks, "rim");
  // Thin walls are all rim.
  const core = brightnessOf(blocks, "core") || rim;
  const variance = (zone: Tallied, of: "mean" | "variance"): number =>
    pool(blocks, zone, (block) => block[zone][of] / block.powder.mean ** 2) / core ** 2;
  const fine = variance("far", "mean");
  const ofLayers = RunningStats.of(layers.map((layer) => brightnessOf(layer, "core")).filter(Boolean));
  return {
    contrast: (rim * count("rim") + core * count("core")) / pixels,
    rim,
    core,
    saturated: sumBy(blocks, (block) => block.saturated) / pixels,
    texture: Math.sqrt(fine),
    fineness: variance("near", "mean") / fine || 1,
    stripes: Math.sqrt(Math.max(0, variance("core", "variance") - fine)),
    sheen: Math.sqrt(ofLayers.variance) / core || 0,
    slope: [slopeOf(blocks, 0) / core, slopeOf(blocks, 1) / core],
  };
}

/** The share by which the powder near the parts is darker than it is in a `clean` rectified frame. */
export function measureSoot(
  frames: readonly { bed: GreyImage; section: LayerRegions }[],
  clean: GreyImage,
): number {
  let [sooty, unstained] = [0, 0];
  for (const { bed, section } of frames) {
    for (const run = new SpanReader(section.zones); run.next();) {
      if (run.value !== Zone.powder) continue;
      for (let at = run.row * bed.width + run.start, end = at + run.end - run.start; at < end; at++) {
        sooty += bed.data[at];
        unstained += clean.data[at];
      }
    }
  }
  return unstained > 0 ? 1 - sooty / unstained : 0;
}

type Tallied = "rim" | "core" | "near" | "far";

/** The mean of a value over blocks, each weighing as many pixels as it has in a zone. 0 of none. */
function pool(blocks: readonly Block[], zone: Tallied, valueOf: (block: Block) => number): number {
  const some = blocks.filter((block) => block[zone].count > 0);
  const sum = (term: (block: Block) => number): number =>
    sumBy(some, (block) => block[zone].count * term(block));
  return sum(valueOf) / sum(() => 1) || 0;
}

function brightnessOf(blocks: readonly Block[], zone: "rim" | "core"): number {
  return pool(blocks, zone, (block) => block[zone].mean / block.powder.mean);
}

function slopeOf(blocks: readonly Block[], axis: 0 | 1): number {
  const middle = pool(blocks, "core", ({ place }) => place[axis]);
  const scatter = pool(blocks, "core", ({ place }) => (place[axis] - middle) ** 2);
  const rise = pool(
    blocks,
    "core",
    ({ place, core, powder }) => ((place[axis] - middle) * core.mean) / powder.mean,
  );
  return rise / (scatter + LEAST_SCATTER);
}
