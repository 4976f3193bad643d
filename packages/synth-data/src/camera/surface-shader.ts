import { type Machine, SpanReader, toPx } from "@bedtwin/scene";
import { Material, type Surface } from "../bed/surface.ts";
import { Random } from "../random.ts";
import { paintLaserGlow } from "./laser-glow.ts";
import type { Beam } from "./lighting.ts";
import { MeltShader } from "./materials/melt.ts";
import { addSoot, shadePowder, shadeStale } from "./materials/powder.ts";
import { shadeRaised } from "./materials/raised.ts";
import { ROW, type RunShader, type Shading } from "./materials/shading.ts";
import { addDust, shadeDebris, shadePlate } from "./materials/solids.ts";
import { shadeSupport } from "./materials/support.ts";
import { type PitRuns, PitShader } from "./pit-shader.ts";
import { POWDER, type Reflectance } from "./reflectance.ts";
import { saturating } from "./saturating.ts";
import { hash, hashKey, Pattern } from "./texture.ts";

/** Shadows are cut off at this length, so that nothing changes a distant pixel. */
const LONGEST_SHADOW_PX = 4;

/** A hollow of one or two layers is too shallow to shade. */
const SHADED_UM = 100;

/** Soot is laid this many pixels at a time, from wherever some is found. */
const SOOT_PX = 16;

const { line } = ROW;

/** Works out how bright each disturbed pixel of a surface is under one beam, a run of one material at a time. */
export class SurfaceShader {
  readonly #shading: Shading;
  readonly #soot: DataView;
  readonly #beam: Beam;
  /** For each material. */
  readonly #shaders: Record<number, RunShader>;
  readonly #glow: Random;
  readonly #seed: number;

  constructor({ look, recoater }: Machine, beam: Beam, seed: number, surface: Surface) {
    const { grid, layer, attempt } = surface;
    const random = new Random(seed, "surface", layer, attempt);
    const lean = (look.powder.relief * beam.reach) / (2000 * grid.mmPerPx);
    this.#shading = {
      surface,
      look,
      strokeAlongRows: recoater.direction.endsWith("x"),
      leanX: lean * beam.x,
      leanY: lean * beam.y,
      materials: viewOf(surface.material),
      fine: new Pattern(look.melt.sparkleMm / grid.mmPerPx, random),
      coarse: new Pattern(2.2, random),
      broad: new Pattern(8, random),
      key: hashKey(random),
    };
    this.#soot = viewOf(surface.soot);
    this.#beam = beam;
    this.#seed = seed;
    const [melt, oldMelt] = [layer, layer - 1].map((of) => new MeltShader(look.melt, grid, beam, seed, of));
    this.#shaders = {
      [Material.powder]: shadePowder,
      [Material.stale]: shadeStale,
      [Material.melt]: (shading, row, start, end) => melt.shade(shading, row, start, end),
      [Material.support]: shadeSupport,
      [Material.raised]: shadeRaised,
      [Material.uncovered]: (shading, row, start, end) => {
        oldMelt.shade(shading, row, start, end);
        addDust(shading, row, start, end);
      },
      [Material.debris]: shadeDebris,
      [Material.plate]: shadePlate,
      [Material.scarred]: (_shading, _row, start, end) => line.fill(1, start, end),
    };
    this.#glow = new Random(seed, "glow", layer);
  }

  paint(reflectance: Reflectance): void {
    const { surface, look } = this.#shading;
    const { disturbed } = surface;
    const standing: number[] = [];
    const hollows: PitRuns = [];
    const values = saturating(reflectance.values);
    reflectance.clear();
    for (const run = new SpanReader(disturbed); run.next();) {
      const row = run.row;
      const start = run.start;
      const end = run.end;
      reflectance.touch(row, start, end);
      this.#shadeSpan(row, start, end, standing, hollows);
      store(values, row * surface.grid.width, start, end);
    }
    if (hasRelief(hollows, surface))
      new PitShader(look, this.#beam, this.#seed, surface).paint(reflectance, hollows);
    this.#castShadows(reflectance, standing);
    this.#paintSpecks(reflectance);
    if (this.#glow.chance(look.light.laserGlow)) paintLaserGlow(reflectance, surface, this.#glow);
  }

  /** Adds the pixels that can cast a shadow to `standing`, and those that the blade did not level to `hollows`. */
  #shadeSpan(row: number, start: number, end: number, standing: number[], hollows: PitRuns): void {
    const { material, grid } = this.#shading.surface;
    const first = row * grid.width;
    for (let from = start, to = start; from < end; from = to) {
      const kind = material[first + from];
      to = skipAll(kind, this.#shading.materials, first + from, first + end) - first;
      this.#shaders[kind](this.#shading, row, from, to);
      if (kind === Material.stale || kind === Material.uncovered || kind === Material.scarred)
        hollows.push([row, from, to]);
      if (kind !== Material.raised && kind !== Material.debris) continue;
      for (let column = from; column < to; column++) standing.push(first + column);
    }
    for (let from = start; from < end; from += SOOT_PX) {
      from = skipAll(0, this.#soot, first + from, first + end) - first;
      if (from < end) addSoot(this.#shading, row, from, Math.min(end, from + SOOT_PX));
    }
  }

  #castShadows(reflectance: Reflectance, standing: readonly number[]): void {
    const { heightUm, material, grid } = this.#shading.surface;
    const { x, y, reach } = this.#beam;
    const { values } = reflectance;
    for (const from of standing) {
      // Powder falls away round whatever stands in it, which widens the shadow.
      const lengthPx = Math.min(
        LONGEST_SHADOW_PX,
        ((150 + 2 * heightUm[from]) * reach) / (1000 * grid.mmPerPx),
      );
      for (let step = 1; step < lengthPx + 1; step++) {
        const column = Math.round((from % grid.width) - step * x);
        const row = Math.round(Math.floor(from / grid.width) - step * y);
        if (column < 0 || row < 0 || column >= grid.width || row >= grid.height) break;
        const at = row * grid.width + column;
        if (material[at] > Material.stale) break;
        const shade = 1 - this.#shading.look.raised.shadow * Math.min(1, lengthPx + 1 - step);
        values[at] = Math.min(values[at], shade * POWDER);
        reflectance.touch(row, column, column + 1);
      }
    }
  }

  /** A grain is smaller than a pixel, but a glint or a shadow makes it look larger than it is. */
  #paintSpecks(reflectance: Reflectance): void {
    const { specks, grid } = this.#shading.surface;
    for (const speck of specks) {
      const place = toPx(grid, speck.at);
      const column = Math.floor(place[0]) | 0;
      const row = Math.floor(place[1]) | 0;
      if (column < 0 || row < 0 || column >= grid.width || row >= grid.height) continue;
      const at = row * grid.width + column;
      const share = Math.min(1, 2 * (speck.diameterUm / (1000 * grid.mmPerPx)) ** 2);
      const brightness = hash(this.#shading.key + 1, at) < this.#shading.look.brightSpecks ? 2.2 : 0.3;
      reflectance.values[at] += share * (brightness * POWDER - reflectance.values[at]) + 0.5;
      reflectance.touch(row, column, column + 1);
    }
  }
}

function hasRelief(hollows: PitRuns, { heightUm, grid }: Surface): boolean {
  return hollows.some(
    ([row, start, end]) => Math.abs(heightUm[row * grid.width + ((start + end) >> 1)]) > SHADED_UM,
  );
}

/** Turns the shaded line into reflectance, in the row that begins at `first`. */
function store(values: Uint8ClampedArray, first: number, start: number, end: number): void {
  const powder = +POWDER;
  for (let column = start | 0; column < end; column++) {
    values[first + column] = (line[column] * powder + 0.5) | 0;
  }
}

/** The first place from `start` up to `end` that does not hold `value`, or else `end`. */
function skipAll(value: number, bytes: DataView, start: number, end: number): number {
  const four = Math.imul(value, 0x01010101);
  let at = start | 0;
  while (at + 4 <= end && bytes.getInt32(at, true) === four) at += 4;
  while (at < end && bytes.getUint8(at) === value) at++;
  return at;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
