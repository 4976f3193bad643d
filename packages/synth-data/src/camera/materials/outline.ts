import type { Shading } from "./shading.ts";

/** A pixel of metal that has another material within two pixels. */
export interface Edge {
  column: number;
  /** A step that leads out of the part, or zero in a corner that only a diagonal leads out of. */
  outX: number;
  outY: number;
  /** How many of its eight neighbours are outside. */
  bordering: number;
  /** Whether it is in a wall that is all edge. */
  thin: boolean;
}

/** The outline within a run that is all of one material. The bed's own edge is no outline. */
export function outlineOf({ surface, materials }: Shading, row: number, start: number, end: number): Edge[] {
  const { width, height } = surface.grid;
  const edges: Edge[] = [];
  if (row < 2 || row >= height - 2) return edges;
  const same = Math.imul(materials.getUint8(row * width + start), 0x01010101);
  for (let column = Math.max(2, start), last = Math.min(width - 2, end); column < last;) {
    const at = row * width + column;
    // Each byte is zero where that pixel of four is the same as this one.
    const above = materials.getInt32(at - width - 1, true) ^ same;
    const below = materials.getInt32(at + width - 1, true) ^ same;
    const up = materials.getInt32(at - 2 * width - 1, true) ^ same;
    const down = materials.getInt32(at + 2 * width - 1, true) ^ same;
    // Most of a run is well inside, and is passed over two pixels at a time.
    if ((above | below | up | down) === 0 && column >= start + 2 && column + 4 <= end) {
      column += 2;
      continue;
    }
    const level = materials.getInt32(at - 1, true) ^ same;
    const outLeft = +(materials.getUint8(at - 2) !== (same & 0xff));
    const outRight = +(level >>> 24 !== 0);
    const outUp = +((up & 0xff00) !== 0);
    const outDown = +((down & 0xff00) !== 0);
    // Multiplying sums the three bytes into the third.
    const bordering = (Math.imul(ones(above) + ones(level) + ones(below), 0x010101) >> 16) & 0xff;
    if ((bordering | outLeft | outRight | outUp | outDown) !== 0) {
      edges.push({
        column,
        // Inside a thin wall, either side will do as the outside.
        outX: outRight - (outLeft & ~outRight),
        outY: outDown - (outUp & ~outDown),
        bordering,
        thin: ((outLeft & outRight) | (outUp & outDown)) === 1,
      });
    }
    column++;
  }
  return edges;
}

/** Turns each of the three low bytes into 1 unless it is 0. Materials are numbered below 128. */
function ones(bytes: number): number {
  return ((bytes + 0x7f7f7f) >> 7) & 0x010101;
}
