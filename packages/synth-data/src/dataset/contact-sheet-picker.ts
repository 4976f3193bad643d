import { SURFACE_DEFECTS } from "@bedtwin/scene";
import { SHEET, type ContactSheetTile, tileOf } from "./contact-sheet.ts";
import type { ObjectClass } from "./sample.ts";
import type { DatasetSample } from "./generate-samples.ts";

const TILES = SHEET.columns * SHEET.rows;

/** What the sheet should show, in turn. */
const WANTED: ObjectClass[] = [...SURFACE_DEFECTS, "part"];

/** A task may well lack the class that it is asked for, so several are asked for each tile. */
const ASKED_PER_TILE = 3;

/** Looks among one task's samples for its share of the contact sheet, which must not depend on any other task. */
export class ContactSheetPicker {
  readonly tiles: ContactSheetTile[] = [];
  readonly #wishes: ObjectClass[];
  /** It gives at least so many, of any class. */
  readonly #least: number;
  #samplesLeft: number;

  constructor(task: number, tasks: number, samples: number) {
    const all = TILES * ASKED_PER_TILE;
    const own = [...Array(all).keys()].filter((wish) => Math.floor(((wish + 0.5) * tasks) / all) === task);
    this.#wishes = own.map((wish) => WANTED[wish % WANTED.length]);
    this.#least = own.filter((wish) => wish % ASKED_PER_TILE === 1).length;
    this.#samplesLeft = samples;
  }

  async consider(sample: DatasetSample): Promise<void> {
    const met = this.#wishes.findIndex((wish) =>
      sample.objects.some((object) => object.visible && object.class === wish),
    );
    const isNeeded = this.#samplesLeft-- <= this.#least - this.tiles.length;
    if (met >= 0) this.#wishes.splice(met, 1);
    if (met >= 0 || isNeeded) this.tiles.push(await tileOf(sample));
  }
}

/** A sheet's worth of what the tasks found, with each class in turn. */
export function chooseTiles(found: readonly ContactSheetTile[]): ContactSheetTile[] {
  const left = [...found];
  return Array.from({ length: Math.min(TILES, left.length) }, (_, turn) => {
    const at = left.findIndex(({ shows }) => shows.includes(WANTED[turn % WANTED.length]));
    return left.splice(Math.max(0, at), 1)[0];
  });
}
