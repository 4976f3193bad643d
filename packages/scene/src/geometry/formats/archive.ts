import { unescape } from "node:querystring";
import { type UnzipFileFilter, unzipSync } from "fflate";
import { InputError } from "../../errors.ts";
import { checkLimit } from "../limits.ts";
import { broken } from "./errors.ts";

/** Part names differ from the names of ZIP entries in letter case, slashes and escapes. */
function normalise(name: string): string {
  return unescape(name)
    .replaceAll("\\", "/")
    .replace(/^\.?\//, "")
    .toLowerCase();
}

/** The files in a 3MF or ILT archive. Only those that are asked for are unpacked. */
export class Archive {
  readonly #bytes: Uint8Array;
  readonly #entries = new Map<string, { name: string; originalSize: number }>();
  #unpacked = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    let count = 0;
    this.#unzip((entry) => {
      checkLimit("files in its archive", ++count);
      this.#entries.set(normalise(entry.name), entry);
      return false;
    });
  }

  /** In lower case. */
  names(): string[] {
    return [...this.#entries.keys()];
  }

  read(part: string): Buffer | undefined {
    const entry = this.#entries.get(normalise(part));
    if (!entry) return undefined;
    checkLimit("bytes once unpacked", (this.#unpacked += entry.originalSize));
    const { buffer, byteOffset, length } = this.#unzip(({ name }) => name === entry.name)[entry.name];
    return Buffer.from(buffer, byteOffset, length);
  }

  #unzip(filter: UnzipFileFilter): Record<string, Uint8Array> {
    try {
      return unzipSync(this.#bytes, { filter });
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw broken(
        `it is cut short, or is not a ZIP archive as such files are (${(error as Error).message})`,
      );
    }
  }
}
