import { InputError } from "../../errors.ts";

// A reader's message goes on from "Cannot read FILE: ".

/** The file breaks the rules of its format. */
export function broken(what: string): InputError {
  return new InputError("model-broken", `${what}. Export or download it again.`);
}

/** The file is sound, but there is nothing in it to build. */
export function empty(why: string): InputError {
  return new InputError("model-empty", `${why}.`);
}

/** The file is sound, but describes its shape in a way that we cannot build. */
export function unsupported(what: string): InputError {
  return new InputError("model-unsupported", `${what}. Export it as a triangle mesh in STL, 3MF or OBJ.`);
}
