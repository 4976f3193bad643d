import type { Section } from "../solid.ts";

/** The parts of a section to the left and right of its mean x, each closed along that line. */
export function halveSection(section: Section): [left: Section, right: Section] {
  let middle = 0;
  for (let at = 0; at < section.length; at += 4) middle += (4 * section[at]) / section.length;

  // An edge gives each side at most one piece, and two that cross the line give it one more.
  const halves = [0, 1].map(() => new Float64Array(1.5 * section.length));
  const lengths = [0, 0];
  const add = (side: number, x0: number, y0: number, x1: number, y1: number): void => {
    const half = halves[side];
    half[lengths[side]] = x0;
    half[lengths[side] + 1] = y0;
    half[lengths[side] + 2] = x1;
    half[lengths[side] + 3] = y1;
    lengths[side] += 4;
  };
  const exits: number[][] = [[], []];
  for (let at = 0; at < section.length; at += 4) {
    const x0 = section[at];
    const y0 = section[at + 1];
    const x1 = section[at + 2];
    const y1 = section[at + 3];
    const from = x0 < middle ? 0 : 1;
    if (from === (x1 < middle ? 0 : 1)) {
      add(from, x0, y0, x1, y1);
      continue;
    }
    const y = y0 + ((y1 - y0) * (middle - x0)) / (x1 - x0);
    add(from, x0, y0, middle, y);
    add(1 - from, middle, y, x1, y1);
    exits[from].push(y);
  }
  // Any pairing of the ways out with the ways back gives the same winding numbers; this one overlaps least.
  const [outs, backs] = exits.map((ys) => ys.sort((a, b) => a - b));
  for (let at = 0; at < Math.min(outs.length, backs.length); at++) {
    add(0, middle, outs[at], middle, backs[at]);
    add(1, middle, backs[at], middle, outs[at]);
  }
  return [halves[0].subarray(0, lengths[0]), halves[1].subarray(0, lengths[1])];
}
