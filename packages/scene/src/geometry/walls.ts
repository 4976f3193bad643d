// Walls without thickness: one track of the laser wide, as most supports are.
import type { Section, Solid } from "./solid.ts";

/** About the width of a melt track. */
const TRACK_MM = 0.1;

/** A strip of this width along each line. Lines are laid out as a section's edges are, but need not form loops. */
export function thickenLines(lines: Float64Array, widthMm: number): Section {
  const strips = new Float64Array(4 * lines.length);
  let length = 0;
  for (let at = 0; at < lines.length; at += 4) {
    const [x0, y0, x1, y1] = [lines[at], lines[at + 1], lines[at + 2], lines[at + 3]];
    const scale = widthMm / 2 / Math.hypot(x1 - x0, y1 - y0);
    if (!Number.isFinite(scale)) continue;
    const [dx, dy] = [(y1 - y0) * scale, (x0 - x1) * scale];
    const corners = [x0 + dx, y0 + dy, x1 + dx, y1 + dy, x1 - dx, y1 - dy, x0 - dx, y0 - dy];
    for (let side = 0; side < 8; side += 2)
      for (let value = 0; value < 4; value++) strips[length++] = corners[(side + value) & 7];
  }
  return strips.subarray(0, length);
}

/** Thin walls along the sections of `surface`, which are lines and enclose nothing. The bounds stay its own. */
export function wallSolid(surface: Solid): Solid {
  return {
    boundsMm: surface.boundsMm,
    vertexCount: surface.vertexCount,
    section: (zMm, pixelMm = 0) => thickenLines(surface.section(zMm), Math.max(TRACK_MM, pixelMm)),
    place: (placement) => wallSolid(surface.place(placement)),
  };
}
