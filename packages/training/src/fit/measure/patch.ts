import type { GreyImage } from "@bedtwin/scene";

/** A rectangle of a frame without its mean and its slope, which leaves its texture. It is reused. */
export class TexturePatch {
  readonly columns: number;
  readonly rows: number;
  /** Row by row, in grey levels. */
  readonly texture: Float32Array;
  level = 0;
  /** The standard deviation of the texture. */
  roughness = 0;
  readonly #stepPx: number;

  /** A step above 1 reads only some of the pixels. */
  constructor(widthPx: number, heightPx: number, stepPx = 1) {
    this.columns = Math.ceil(widthPx / stepPx);
    this.rows = Math.ceil(heightPx / stepPx);
    this.texture = new Float32Array(this.columns * this.rows);
    this.#stepPx = stepPx;
  }

  read({ width, data }: GreyImage, left: number, top: number): this {
    const { columns, rows, texture } = this;
    const step = this.#stepPx;
    const middleX = (columns - 1) / 2;
    const middleY = (rows - 1) / 2;
    let sum = 0;
    let momentX = 0;
    let momentY = 0;
    for (let y = 0, to = 0; y < rows; y++) {
      for (let x = 0, from = (top + y * step) * width + left; x < columns; x++, from += step) {
        const grey = (texture[to++] = data[from]);
        sum += grey;
        momentX += grey * (x - middleX);
        momentY += grey * (y - middleY);
      }
    }
    const level = sum / texture.length;
    const slopeX = (12 * momentX) / (texture.length * (columns * columns - 1));
    const slopeY = (12 * momentY) / (texture.length * (rows * rows - 1));
    let squares = 0;
    for (let y = 0, at = 0; y < rows; y++) {
      const start = level + slopeY * (y - middleY) - slopeX * middleX;
      for (let x = 0; x < columns; x++, at++) {
        const rest = (texture[at] -= start + slopeX * x);
        squares += rest * rest;
      }
    }
    this.level = level;
    this.roughness = Math.sqrt(squares / texture.length);
    return this;
  }

  /** The mean product of pixels this far apart. */
  covariance(across: number, down: number): number {
    const { columns, rows, texture } = this;
    const offset = down * columns + across;
    let sum = 0;
    for (let y = 0; y < rows - down; y++) {
      for (let at = y * columns, end = at + columns - across; at < end; at++) {
        sum += texture[at] * texture[at + offset];
      }
    }
    return sum / ((columns - across) * (rows - down));
  }

  /** 3 for Gaussian grain, and far more where a few pixels stand out. */
  kurtosis(): number {
    const { texture } = this;
    let sum = 0;
    for (let at = 0; at < texture.length; at++) {
      const square = texture[at] * texture[at];
      sum += square * square;
    }
    return sum / texture.length / this.roughness ** 4;
  }
}
