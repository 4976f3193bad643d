import type { Point3 } from "../geometry/solid.ts";
import { mm, planError } from "./layers.ts";

/** A part that is shorter than this every way is refused; one up to the second length only gets a note. */
const IMPLAUSIBLE_MM = 3;
const DOUBTFUL_MM = 8;

/** STL and OBJ files have no unit, so a size is the only sign that they are not in millimetres. Returns any notes. */
export function checkUnit(label: string, file: string, sizeMm: Point3, bedMm: Point3): string[] {
  if (!/\.(stl|obj)$/i.test(file)) return [];
  const longest = Math.max(...sizeMm);
  const size = `${sizeMm.map(mm).join(" × ")} mm`;
  const fits = (scale: number): boolean => sizeMm.every((length, axis) => length * scale <= bedMm[axis]);
  const inches = "`scale: 25.4` if the file is in inches";
  if (longest < IMPLAUSIBLE_MM) {
    const likely = fits(1000)
      ? `\`scale: 1000\` if the file is in metres, \`scale: 25.4\` if in inches`
      : inches;
    throw planError(
      label,
      `is only ${size}; in a scenario, set ${likely}, or \`scale: 1\` if it is that small`,
    );
  }
  if (longest * 0.001 >= IMPLAUSIBLE_MM && fits(0.001)) {
    throw planError(label, `is ${size}; in a scenario, set \`scale: 0.001\` if the file is in microns`);
  }
  return longest < DOUBTFUL_MM ? [`It is only ${size}; set ${inches}.`] : [];
}
