import { dilateSpans, type Machine, shiftSpans, SpanReader, type Spans, subtractSpans } from "@bedtwin/scene";
import { Material, type Surface } from "../bed/surface.ts";
import { Random } from "../random.ts";
import { larger } from "./materials/shading.ts";
import type { Reflectance } from "./reflectance.ts";
import { hash, hashKey, Pattern, texel } from "./texture.ts";

/** Powder lies a little differently over `buried` metal, and the odd peak of a sound part glints through it. */
export function addGhosts(
  reflectance: Reflectance,
  { grid, layer, attempt, material }: Surface,
  buried: Spans,
  { look, gasFlow }: Machine,
  seed: number,
): void {
  const { contrast, outline, glints } = look.ghosts;
  if (buried.length === 0 || (contrast === 0 && outline === 0 && glints === 0)) return;
  const random = new Random(seed, "ghosts", layer, attempt);
  const [uneven, key] = [new Pattern(8, random), hashKey(random)];
  const { values } = reflectance;
  const tint = (mask: Spans, gain: number, glintShare: number): void => {
    for (const run = new SpanReader(mask); run.next();) {
      reflectance.touch(run.row, run.start, run.end);
      const unevenRow = uneven.row(run.row >> 1);
      const end = run.end;
      for (let column = run.start, at = run.row * grid.width + column; column < end; column++, at++) {
        if (material[at] !== Material.powder) continue;
        const strength = larger(0, 1 + 0.45 * texel(unevenRow, column >> 1));
        const share = glintShare * strength * strength * strength;
        const draw = hash(key + 1, at);
        const glint = draw < share ? 0.1 + 0.9 * (draw / share) ** 3 : 0;
        values[at] = Math.min(255, (values[at] * (1 + gain * strength + glint) + hash(key, at)) | 0);
      }
    }
  };
  // Spatter builds up a part's downwind edge. The bed's y runs up the rows.
  const step = gasFlow === "+x" || gasFlow === "-y" ? -2 : 2;
  const inner = shiftSpans(buried, grid, gasFlow.endsWith("x") ? step : 0, gasFlow.endsWith("y") ? step : 0);
  tint(buried, contrast - outline / 2, glints / 25);
  tint(subtractSpans(buried, inner), outline, glints);
  if (outline !== 0) tint(dilateSpans(buried, grid, 1), outline / 2, 0);
}
