import { sumBy } from "../../numbers.ts";
import type { Section } from "../solid.ts";

/** The edges of several sections as one. */
export function joinSections(sections: readonly Section[]): Section {
  const joined = new Float64Array(sumBy(sections, (section) => section.length));
  let at = 0;
  for (const section of sections) {
    joined.set(section, at);
    at += section.length;
  }
  return joined;
}
