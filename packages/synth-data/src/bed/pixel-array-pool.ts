type PlaneType<Plane> = {
  new (buffer: ArrayBuffer, offset: number, length: number): Plane;
  BYTES_PER_ELEMENT: number;
};

/** The memory of a simulation's arrays of pixels. Short simulations that follow each other can use the same again. */
export class PixelArrayPool {
  readonly #buffers: ArrayBuffer[] = [];
  #taken = 0;

  /** An array of zeros. */
  take<Plane>(Type: PlaneType<Plane>, pixels: number): Plane {
    const [at, bytes] = [this.#taken++, pixels * Type.BYTES_PER_ELEMENT];
    if (this.#buffers[at]?.byteLength >= bytes) new Uint8Array(this.#buffers[at], 0, bytes).fill(0);
    else this.#buffers[at] = new ArrayBuffer(bytes);
    return new Type(this.#buffers[at], 0, pixels);
  }

  /** Takes all the arrays back. The simulation that had them must not be used again. */
  reclaimed(): this {
    this.#taken = 0;
    return this;
  }
}
