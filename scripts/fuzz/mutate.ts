import type { Random } from "@bedtwin/synth-data";
import { ODD_NUMBERS } from "./shapes.ts";

const NUMBER = /-?\d[\d.]*(?:e[-+]?\d+)?/gi;
const ODD_SPELLINGS = ["", "-", ".", "1e", "1e999", "1e-999", "0x10", "1,5", "1.#QNAN", "9".repeat(400)];
/** The most that one repeat adds. It is enough to show work that grows with the square of the input. */
const REPEAT_BYTES = 300_000;

/** Drops, moves, repeats or cuts off a run of pieces. */
function splice(random: Random, pieces: string[] | string): string {
  const text = (from: number, to?: number): string => [pieces.slice(from, to)].flat().join("");
  const from = random.integer(0, pieces.length);
  const to = from + Math.floor(random.logBetween(1, 60));
  const [before, run, after] = [text(0, from), text(from, to), text(to)];
  const elsewhere = random.integer(0, pieces.length);
  return random.pick([
    () => before + after,
    () => before,
    () => text(0, elsewhere) + run + text(elsewhere),
    () => before + run.repeat(2) + after,
    () => before + run.repeat(random.logBetween(1, 2 + REPEAT_BYTES / (1 + run.length))) + after,
  ])();
}

/** One change to a text format, by its numbers, its lines or tags, or the words of its grammar. */
export function mutateText(random: Random, text: string, words: readonly string[]): string {
  const pieces = text.split(/(?<=[\n>])/);
  const at = random.integer(0, pieces.length - 1);
  const odd = (): string =>
    String(random.pick<number | string>(random.chance(0.8) ? ODD_NUMBERS : ODD_SPELLINGS));
  const share = random.logBetween(1 / pieces.length, 1) / 3;
  const word = random.pick(words);
  return random.pick([
    () => text.replace(NUMBER, (number) => (random.chance(share) ? odd() : number)),
    () =>
      pieces
        .with(
          at,
          pieces[at].replace(NUMBER, (number) => (random.chance(0.4) ? odd() : number)),
        )
        .join(""),
    () => pieces.toSpliced(at, 0, word).join(""),
    () => pieces.toSpliced(at, 0, word.repeat(random.logBetween(1, REPEAT_BYTES / word.length))).join(""),
    () => splice(random, pieces),
    () => splice(random, text),
  ])();
}

/** One change to a binary format. Counts and offsets lie near its two ends, so most changes go there. */
export function mutateBytes(random: Random, bytes: Buffer): Buffer {
  if (bytes.length < 4 || random.chance(0.3))
    return Buffer.from(splice(random, bytes.toString("latin1")), "latin1");
  const last = bytes.length - 4;
  const near = random.integer(0, Math.min(last, 200));
  const at = random.pick([near, last - near, random.integer(0, last)]);
  const odd = random.pick(ODD_NUMBERS);
  const copy = Buffer.from(bytes);
  random.pick([
    () => (copy[at] ^= 1 << random.integer(0, 7)),
    () => copy.writeUInt16LE(odd & 0xffff, at),
    () => copy.writeUInt32LE(odd >>> 0, at),
    () => copy.writeFloatLE(odd, at),
  ])();
  return copy;
}
