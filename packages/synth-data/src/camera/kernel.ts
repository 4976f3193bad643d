import compile from "watr/compile";

const PAGE_BYTES = 0x10000;

/** Vectors are read whole, so a kernel may look this far past the end of a region. */
const OVERRUN_BYTES = 64;

/**
 * WebAssembly text that rounds four floats of less than 4 million to whole numbers. Adding 1.5 × 2²³ leaves the
 * result in the low bits, which is several times quicker than the instruction for it.
 */
export function rounded(floats: string): string {
  const magic = "(f32x4.splat (f32.const 12582912))";
  return `(i32x4.sub (f32x4.add ${floats} ${magic}) ${magic})`;
}

/**
 * A loop that touches every pixel of every frame, written in WebAssembly for its vector instructions. Those
 * give the same bits on every processor. It is compiled on first use, and all cameras share it and its memory.
 */
export class Kernel {
  readonly #text: string;
  #exports: { memory: WebAssembly.Memory; run: (...values: number[]) => number } | undefined;

  /** The parameters, locals and body of one function. */
  constructor(body: string) {
    this.#text = `(module (memory (export "memory") 1) (func (export "run") ${body}))`;
  }

  /**
   * Shares out the memory, copying in each array and leaving room for each number of bytes. A region's address
   * is its `byteOffset`. The regions last until the next call.
   */
  load<Name extends string>(contents: Record<Name, ArrayBufferView | number>): Record<Name, Uint8Array> {
    this.#exports ??= new WebAssembly.Instance(new WebAssembly.Module(compile(this.#text))).exports as never;
    const { memory } = this.#exports;
    let end = 0;
    const places = Object.entries<ArrayBufferView | number>(contents).map(([name, content]) => {
      const length = typeof content === "number" ? content : content.byteLength;
      const start = end;
      end = 16 * Math.ceil((start + length + OVERRUN_BYTES) / 16);
      return { name, content, start, length };
    });
    memory.grow(Math.max(0, Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES)));
    const regions = places.map(({ name, content, start, length }) => {
      const region = new Uint8Array(memory.buffer, start, length);
      if (typeof content !== "number") region.set(new Uint8Array(content.buffer, content.byteOffset, length));
      return [name, region];
    });
    return Object.fromEntries(regions);
  }

  /** The function itself, once something has been loaded. */
  get run(): (...values: number[]) => number {
    return this.#exports!.run;
  }
}

/** A region as 16-bit numbers. */
export function asWords({ buffer, byteOffset, length }: Uint8Array): Uint16Array {
  return new Uint16Array(buffer, byteOffset, length / 2);
}
