import type { Section } from "../solid.ts";

/** The edges of several sections as one. */
export function joinSections(sections: readonly Section[]): Section {
  const joined = new Float64Array(sections.reduce((length, section) => length + section.length, 0));
  let at = 0;
  for (const section of sections) {
    joined.set(section, at);
    at += section.length;
  }
  return joined;
}
