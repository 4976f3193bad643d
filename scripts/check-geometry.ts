// Compares the bounds and sections of real files with those in FOLDER/geometry/expected.json.
// Usage: npx tsx scripts/check-geometry.ts FOLDER
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Bounds, InputError, readModel, sectionArea } from "@bedtwin/scene";

interface Expected {
  file: string;
  bounds_mm: Bounds;
  /** 0 for a beam lattice, whose bounds are listed without the beams' radii. */
  triangles: number | null;
  /** Absent where the answer is ambiguous or there is none. Such a file may be refused. */
  sections?: { z_mm: number; area_mm2: number }[];
}

const TOLERANCE = 0.005;

/** The largest error, as a share of the area for sections and of the model's extent for bounds. */
async function worstError(
  path: string,
  { bounds_mm: [min, max], sections = [], triangles }: Expected,
): Promise<number> {
  const { solid, boundsMm } = await readModel(path);
  const boundErrors = [min, max].flatMap((corner, side) =>
    corner.map((mm, axis) => {
      const shortfall = ((side ? 1 : -1) * (mm - boundsMm[side][axis])) / (max[axis] - min[axis]);
      return triangles === 0 ? Math.max(0, shortfall) : Math.abs(shortfall);
    }),
  );
  const areaErrors = sections.map((section) =>
    Math.abs(sectionArea(solid.section(section.z_mm)) / section.area_mm2 - 1),
  );
  return Math.max(...boundErrors, ...areaErrors);
}

if (process.argv.length !== 3) throw new Error("Usage: check-geometry.ts FOLDER");
const folder = join(process.argv[2], "geometry");
const { files } = JSON.parse(await readFile(join(folder, "expected.json"), "utf8")) as { files: Expected[] };
let failures = 0;
for (const expected of files) {
  const [passed, outcome] = await worstError(join(folder, expected.file), expected).then(
    (error) => [error <= TOLERANCE, `off by ${(100 * error).toFixed(4)}%`] as const,
    (error: Error) => [error instanceof InputError && !expected.sections, error.message] as const,
  );
  if (!passed) failures++;
  console.log(`${passed ? "ok  " : "FAIL"} ${expected.file.padEnd(36)} ${outcome}`);
}
console.log(`${files.length - failures} of ${files.length} files pass.`);
process.exitCode = failures > 0 || files.length === 0 ? 1 : 0;
