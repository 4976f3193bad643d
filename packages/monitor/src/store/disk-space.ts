import { statfsSync } from "node:fs";
import { byteSize } from "@bedtwin/scene";

/** Less than this is worth a warning, however little is left to build. */
const RESERVE_BYTES = 1e9;

/** Warns when the rest of a build may not fit on the disk, and again each time that the free space halves. */
export class DiskSpaceCheck {
  readonly #folder: string;
  #warnedAtBytes = Infinity;

  constructor(folder: string) {
    this.#folder = folder;
  }

  warning(neededBytes: number): string | undefined {
    const { bavail, bsize } = statfsSync(this.#folder);
    const freeBytes = bavail * bsize;
    if (freeBytes >= neededBytes + RESERVE_BYTES) this.#warnedAtBytes = Infinity;
    else if (freeBytes < this.#warnedAtBytes / 2) {
      this.#warnedAtBytes = freeBytes;
      const need = neededBytes > 0 ? `, and the rest of this build needs about ${byteSize(neededBytes)}` : "";
      return (
        `The disk of ${this.#folder} has only ${byteSize(freeBytes)} free${need}. ` +
        "The monitor stops when it is full: free some space, or set retention in the config."
      );
    }
    return undefined;
  }
}
