import type { Surface } from "../../bed/surface.ts";

/** The pixels of one run that have another material within two pixels. The bed's own edge is no outline. */
export class Outline {
  /** How many there are, and for each: */
  count = 0;
  readonly columns: Int32Array;
  /** A step that leads out of the part, or zero in a corner that only a diagonal leads out of. */
  readonly outX: Int8Array;
  readonly outY: Int8Array;
  /** How many of its eight neighbours are outside. */
  readonly bordering: Uint8Array;
  /** 1 in a wall that is all edge. */
  readonly thin: Uint8Array;
  readonly #surface: Surface;
  readonly #fours: DataView;

  constructor(surface: Surface) {
    const { material, grid } = surface;
    this.columns = new Int32Array(grid.width);
    this.outX = new Int8Array(grid.width);
    this.outY = new Int8Array(grid.width);
    this.bordering = new Uint8Array(grid.width);
    this.thin = new Uint8Array(grid.width);
    this.#surface = surface;
    this.#fours = new DataView(material.buffer, material.byteOffset, material.length);
  }

  /** The columns from `start` up to `end` must all be of one material. */
  find(row: number, start: number, end: number): void {
    const { material, grid } = this.#surface;
    const { width, height } = grid;
    const fours = this.#fours;
    const same = Math.imul(material[row * width + start], 0x01010101);
    this.count = 0;
    if (row < 2 || row >= height - 2) return;
    for (let column = Math.max(2, start), last = Math.min(width - 2, end); column < last;) {
      const at = row * width + column;
      // Most of a run is well inside, and is passed over two pixels at a time.
      const inside =
        column >= start + 2 &&
        column + 4 <= end &&
        ((fours.getInt32(at - 2 * width - 1, true) ^ same) |
          (fours.getInt32(at - width - 1, true) ^ same) |
          (fours.getInt32(at + width - 1, true) ^ same) |
          (fours.getInt32(at + 2 * width - 1, true) ^ same)) ===
          0;
      if (inside) column += 2;
      else this.#examine(column++, at);
    }
  }

  #examine(column: number, at: number): void {
    const { material, grid } = this.#surface;
    const { width } = grid;
    const kind = material[at];
    const left = +(material[at - 2] !== kind);
    const right = +(material[at + 2] !== kind);
    const up = +(material[at - 2 * width] !== kind);
    const down = +(material[at + 2 * width] !== kind);
    let bordering = 0;
    for (let near = at - width; near <= at + width; near += width) {
      bordering +=
        +(material[near - 1] !== kind) + +(material[near] !== kind) + +(material[near + 1] !== kind);
    }
    if ((bordering | left | right | up | down) === 0) return;
    const found = this.count++;
    this.columns[found] = column;
    // Inside a thin wall, either side will do as the outside.
    this.outX[found] = right - (left & ~right);
    this.outY[found] = down - (up & ~down);
    this.bordering[found] = bordering;
    this.thin[found] = (left & right) | (up & down);
  }
}
