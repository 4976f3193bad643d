import { appendFileSync } from "node:fs";
import type { Destination } from "./format.ts";

const WAITING_CHARACTERS = 1 << 16;

/** A file that is written as it goes, since it may be too long for a string. */
export class TextFile {
  readonly #path: string;
  #waiting = "";
  #separator = "";

  constructor(out: Destination, file: string) {
    this.#path = out.reserve(file);
  }

  add(text: string): void {
    this.#waiting += text;
    if (this.#waiting.length > WAITING_CHARACTERS) this.close();
  }

  /** `opening` ends with the bracket of a JSON list, to which items are then added. */
  startList(opening: string): void {
    this.add(opening);
    this.#separator = "\n";
  }

  addItem(item: object): void {
    this.add(this.#separator + JSON.stringify(item));
    this.#separator = ",\n";
  }

  close(ending = ""): void {
    appendFileSync(this.#path, this.#waiting + ending);
    this.#waiting = "";
  }
}
