import { dilateSpans, type Look, shiftSpans, SpanReader, type Spans, subtractSpans } from "@bedtwin/scene";
import { Material, type Surface } from "../bed/surface.ts";
import { Random } from "../random.ts";
import type { Beam } from "./lighting.ts";
import type { Reflectance } from "./reflectance.ts";
import { hash, hashKey, Pattern } from "./texture.ts";

/** Powder lies a little differently over `buried` metal, and the odd peak of a sound part glints through it. */
export function addGhosts(
  reflectance: Reflectance,
  { grid, layer, attempt, material }: Surface,
  buried: Spans,
  { contrast, outline, glints }: Look["ghosts"],
  beam: Beam,
  seed: number,
): void {
  if (buried.length === 0 || (contrast === 0 && outline === 0 && glints === 0)) return;
  const random = new Random(seed, "ghosts", layer, attempt);
  const [uneven, key] = [new Pattern(8, random), hashKey(random)];
  const { values } = reflectance;
  const tint = (mask: Spans, gain: number, glintShare: number): void => {
    for (const run = new SpanReader(mask); run.next();) {
      reflectance.touch(run.row, run.start, run.end);
      for (let column = run.start, at = run.row * grid.width + column; column < run.end; column++, at++) {
        if (material[at] !== Material.powder) continue;
        const strength = Math.max(0, 1 + 0.45 * uneven.at(column >> 1, run.row >> 1));
        const draw = hash(key + 1, at) / (glintShare * strength ** 3);
        const glint = draw < 1 ? 0.1 + 0.9 * draw ** 3 : 0;
        values[at] = Math.min(255, values[at] * (1 + gain * strength + glint) + hash(key, at));
      }
    }
  };
  // The step at a part's edge shows most on the side that faces the lamp.
  const inner = shiftSpans(buried, grid, Math.round(-2 * beam.x), Math.round(-2 * beam.y));
  tint(buried, contrast - outline / 2, glints / 8);
  tint(subtractSpans(buried, inner), outline, glints);
  if (outline !== 0) tint(dilateSpans(buried, grid, 1), outline / 2, 0);
}
