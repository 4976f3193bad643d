import type { InputError } from "../../errors.ts";
import { broken } from "./errors.ts";

const [LF, CR, SPACE, PLUS, COMMA, MINUS, DOT, ZERO, BACKSLASH, LETTER_E] = Buffer.from("\n\r +,-.0\\e");
const [QUOTE, CLOSING] = Buffer.from('">');
const LOWER_CASE = 0x20;
const POWERS = Array.from({ length: 309 }, (_, exponent) => Number(`1e${exponent}`));

/** Reads the words and numbers of an ASCII format straight from its bytes, several times faster than from strings. */
export class Scanner {
  at: number;
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    this.at = bytes.toString("utf8", 0, 3) === "\uFEFF" ? 3 : 0;
  }

  /** Moves to the next word on any line, and says whether there is one. */
  nextWord(): boolean {
    const bytes = this.#bytes;
    let at = this.at;
    while (at < bytes.length && bytes[at] <= SPACE) at++;
    this.at = at;
    return at < bytes.length;
  }

  /** Moves to the next word on this line, and says whether there is one. A backslash joins two lines. */
  nextOnLine(): boolean {
    const bytes = this.#bytes;
    for (; this.at < bytes.length; this.at++) {
      const byte = bytes[this.at];
      if (byte === LF || byte === CR) return false;
      if (byte === BACKSLASH) return this.#stepOver();
      if (byte > SPACE) return true;
    }
    return false;
  }

  #stepOver(): boolean {
    this.at++;
    return this.nextWord();
  }

  skipWord(): void {
    const bytes = this.#bytes;
    let at = this.at;
    while (at < bytes.length && bytes[at] > SPACE) at++;
    this.at = at;
  }

  /** Moves to the next double quote or closing angle bracket. */
  skipPlain(): void {
    const bytes = this.#bytes;
    while (this.at < bytes.length && bytes[this.at] !== QUOTE && bytes[this.at] !== CLOSING) this.at++;
  }

  skipLine(): void {
    const bytes = this.#bytes;
    while (this.at < bytes.length && bytes[this.at] !== LF && bytes[this.at] !== CR) this.at++;
  }

  /** Whether this lower-case text comes next, in either case. */
  sees(text: string): boolean {
    if (this.at + text.length > this.#bytes.length) return false;
    for (let at = 0; at < text.length; at++) {
      const byte = this.#bytes[this.at + at];
      if ((byte >= 65 && byte <= 90 ? byte | LOWER_CASE : byte) !== text.charCodeAt(at)) return false;
    }
    return true;
  }

  /** Moves past this text, if it comes next. */
  take(text: string): boolean {
    if (!this.sees(text)) return false;
    this.at += text.length;
    return true;
  }

  /** Moves past this text, if it is the whole of the next word. */
  takeWord(word: string): boolean {
    return this.sees(word) && this.#endsWord(this.at + word.length) && this.take(word);
  }

  #endsWord(at: number): boolean {
    return at >= this.#bytes.length || this.#bytes[at] <= SPACE;
  }

  /** Reads a number that is a whole word. Some exporters write it with the decimal comma of their locale. */
  wordNumber(): number {
    const start = this.at;
    const value = this.tryNumber(COMMA);
    if (!Number.isNaN(value) && this.#endsWord(this.at)) return value;
    this.at = start;
    throw this.expected("a number");
  }

  /** Reads a finite number, and stops at whatever follows it. */
  number(): number {
    const value = this.tryNumber();
    if (Number.isNaN(value)) throw this.expected("a number");
    return value;
  }

  /** The same, but where there is none it stays put and gives NaN. */
  tryNumber(otherPoint = DOT): number {
    const bytes = this.#bytes;
    let at = this.at;
    const sign = bytes[at] === MINUS ? -1 : 1;
    if (sign < 0 || bytes[at] === PLUS) at++;
    let digits = 0;
    let mantissa = 0;
    let point = -1;
    for (; at < bytes.length; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        mantissa = mantissa * 10 + digit;
        digits++;
      } else if (point < 0 && (bytes[at] === DOT || bytes[at] === otherPoint)) point = digits;
      else break;
    }
    let exponent = point < 0 ? 0 : point - digits;
    if (at < bytes.length && (bytes[at] | LOWER_CASE) === LETTER_E) {
      const exponentSign = bytes[++at] === MINUS ? -1 : 1;
      if (exponentSign < 0 || bytes[at] === PLUS) at++;
      let written = 0;
      for (; bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++) written = written * 10 + bytes[at] - ZERO;
      exponent += exponentSign * written;
    }
    const value = exponent < 0 ? mantissa / POWERS[Math.min(308, -exponent)] : mantissa * POWERS[exponent];
    if (digits === 0 || !Number.isFinite(value)) return NaN;
    this.at = at;
    return sign * value;
  }

  /** The number of the line that the scanner is on. It is counted afresh, so this is for messages only. */
  line(): number {
    const ending = this.#bytes.includes(LF) ? LF : CR;
    let line = 1;
    for (let at = 0; at < this.at; at++) if (this.#bytes[at] === ending) line++;
    return line;
  }

  expected(what: string): InputError {
    const [found] = this.#bytes.toString("utf8", this.at, this.at + 24).split(/\s/);
    if (this.at + found.length >= this.#bytes.length) return broken(`it is cut short at line ${this.line()}`);
    return broken(
      `line ${this.line()} has ${found ? JSON.stringify(found) : "nothing"} where ${what} belongs`,
    );
  }
}
