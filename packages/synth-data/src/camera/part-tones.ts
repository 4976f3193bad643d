import { type Look, mapSpans, SpanReader, type Spans, SUPPORT } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { POWDER, type Reflectance } from "./reflectance.ts";
import { Pattern } from "./texture.ts";

/** Steps of the chamfer distance: along a row or column, and along a diagonal. */
const [STRAIGHT, DIAGONAL] = [3, 4];

/** Metal that is this many times as bright as is typical is a glint, which stays bright on a dark part. */
const GLINT = 1.3;

/**
 * Gives each part its own tone, and its outline another. Parts on one plate are often melted with different settings,
 * and a part's skin with other settings than its core.
 */
export function applyPartTones(
  { values, grid }: Reflectance,
  melted: Spans,
  { tones, skinTones, skinMm, brightness }: Look["melt"],
  seed: number,
): void {
  if (melted.length === 0 || tones.length + skinTones.length === 0) return;
  const parts = mapSpans(melted, (id) => (id < SUPPORT ? id : 0));
  const depths = skinTones.length > 0 ? depthsIn(parts, grid.width, grid.height) : undefined;
  const skinDepth = (STRAIGHT * skinMm) / grid.mmPerPx;
  const ragged = new Pattern(1.5, new Random(seed, "skin"));
  const glint = GLINT * brightness * POWDER;
  const tonesOfParts = new Map<number, [core: number, skin: number]>();
  for (const run = new SpanReader(parts); run.next();) {
    if (!tonesOfParts.has(run.value)) {
      const random = new Random(seed, "part-tone", run.value);
      const core = tones.length > 0 ? random.pick(tones) : 1;
      tonesOfParts.set(run.value, [core, skinTones.length > 0 ? random.pick(skinTones) : core]);
    }
    const [core, skin] = tonesOfParts.get(run.value)!;
    for (let column = run.start, at = run.row * grid.width + column; column < run.end; column++, at++) {
      const inCore = depths ? (depths[at] - skinDepth) / STRAIGHT + 0.4 * ragged.at(column, run.row) : 1;
      const tone = skin + (core - skin) * Math.max(0, Math.min(1, inCore));
      const kept = tone < 1 && values[at] > glint ? 2.5 * (1 - tone) * (values[at] - glint) : 0;
      values[at] = Math.min(255, values[at] * tone + kept + 0.5);
    }
  }
}

/** How far each pixel of a mask lies inside it, in chamfer steps. */
function depthsIn(mask: Spans, width: number, height: number): Uint8Array {
  const depths = new Uint8Array(width * height);
  const runs: [first: number, end: number][] = [];
  for (const run = new SpanReader(mask); run.next();) {
    if (run.row === 0 || run.row === height - 1) continue;
    runs.push([run.row * width + Math.max(1, run.start), run.row * width + Math.min(width - 1, run.end)]);
  }
  const nearest = (at: number, step: number): number => {
    const behind = at - step * width;
    const straight = Math.min(depths[at - step], depths[behind]) + STRAIGHT;
    return Math.min(255, straight, Math.min(depths[behind - 1], depths[behind + 1]) + DIAGONAL);
  };
  for (const [first, end] of runs) for (let at = first; at < end; at++) depths[at] = nearest(at, 1);
  for (const [first, end] of runs.reverse()) {
    for (let at = end - 1; at >= first; at--) depths[at] = Math.min(depths[at], nearest(at, -1));
  }
  return depths;
}
