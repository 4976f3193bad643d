import { InputError } from "../../errors.ts";

// A reader's message goes on from "Cannot read FILE: ".

/** A coordinate beyond this, 1,000 km, comes from damaged bytes. */
const FARTHEST_MM = 1e9;
const LONGEST_MESSAGE = 300;

/** The file breaks the rules of its format. */
export function broken(what: string): InputError {
  return new InputError("model-broken", `${oneLine(what)}. Export or download it again.`);
}

/** The file is sound, but there is nothing in it to build. */
export function empty(why: string): InputError {
  return new InputError("model-empty", `${why}.`);
}

/** The file is sound, but describes its shape in a way that we cannot build. */
export function unsupported(what: string): InputError {
  return new InputError(
    "model-unsupported",
    `${oneLine(what)}. Export it as a triangle mesh in STL, 3MF or OBJ.`,
  );
}

export function checkCoordinates(what: string, ...values: number[]): void {
  if (!values.every((mm) => Math.abs(mm) < FARTHEST_MM))
    throw broken(`${what} is not a number, or is absurdly large`);
}

/** Messages quote the file, whose names and ids may hold anything. */
export function oneLine(text: string): string {
  const clipped = text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}…` : text;
  return clipped.replaceAll(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ");
}
