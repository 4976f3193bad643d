import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import {
  few,
  FieldError,
  InputError,
  isGeometryFile,
  isReadableGeometry,
  type Machine,
  parseScenario,
  type Plan,
  planBuild,
  type Point,
  type Point3,
  readModel,
} from "@bedtwin/scene";
import { faultSchema } from "../../faults/kinds.ts";
import type { Random } from "../../random.ts";
import { scatter } from "../../variety/scatter.ts";

/** A part that is shorter every way is in another unit. A random machine grows to take one up to the second size. */
const SMALLEST_MM = 3;
const LARGEST_MM: Point3 = [500, 500, 900];

const MOST_DESIGNS = 3;
const MOST_PARTS = 8;

export interface PartFile {
  path: string;
  scale: number;
  /** When scaled. */
  sizeMm: Point3;
}

/** Measures the geometry files in a folder and below it, and keeps those that can be read and that a machine can build. */
export async function readPartFolder(
  folder: string,
  scale: number,
  machines: readonly (Machine | "random")[],
): Promise<{ files: PartFile[]; notes: string[] }> {
  const refuse = (problem: string): never => {
    throw new FieldError(["parts"], `${folder} ${problem}`);
  };
  const entries = await readdir(folder, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) =>
    refuse(`cannot be read as a folder (${code}); name the folder that holds the parts`),
  );
  // macOS leaves a hidden companion beside each file that it copies.
  const geometry = entries.filter((name) => isGeometryFile(name) && !/(^|[/\\])\./.test(name));
  if (geometry.length === 0) refuse("holds no STL, 3MF, OBJ, STEP, CLI or ILT file");
  // With nothing else there, the files in other formats are tried too, for their advice on what to export.
  const names = geometry.some(isReadableGeometry) ? geometry.filter(isReadableGeometry) : geometry;

  const all: PartFile[] = [];
  const unread: InputError[] = [];
  for (const name of names.map((name) => name.replaceAll("\\", "/")).sort()) {
    const path = join(folder, name);
    try {
      const [min, max] = (await readModel(path)).boundsMm;
      all.push({ path, scale, sizeMm: max.map((high, axis) => (high - min[axis]) * scale) as Point3 });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unread.push(error);
    }
  }
  if (all.length === 0) throw unread[0];
  const help = "set partScale if they are not in millimetres";
  for (const machine of machines.filter((machine) => !all.some((file) => fits(file, machine)))) {
    const name = machine === "random" ? "any machine" : machine.name;
    refuse(`has no part that is over ${SMALLEST_MM} mm long and fits ${name}; ${help}`);
  }
  const files = all.filter((file) => machines.some((machine) => fits(file, machine)));
  const unfit = all.filter((file) => !files.includes(file)).map(({ path }) => basename(path));
  const note = `Left out, as under ${SMALLEST_MM} mm long or too large for the machines: ${few(unfit, 8)}.`;
  const notes = unread.map(({ message }) => `Left out: ${message}`);
  const others = geometry.filter((name) => !isReadableGeometry(name)).sort();
  if (others.length > 0) notes.push(`Left out, as their formats cannot be read: ${few(others, 8)}.`);
  return { files, notes: unfit.length > 0 ? [...notes, note] : notes };
}

function fits({ sizeMm }: PartFile, machine: Machine | "random"): boolean {
  const bedMm = machine === "random" ? LARGEST_MM : machine.bedMm;
  return Math.max(...sizeMm) >= SMALLEST_MM && sizeMm.every((length, axis) => length <= bedMm[axis]);
}

/** A few of the files, for one plate. */
export function pickParts(
  random: Random,
  files: readonly PartFile[],
  machine: Machine | "random",
): PartFile[] {
  return random
    .shuffled(files.filter((file) => fits(file, machine)))
    .slice(0, random.integer(1, MOST_DESIGNS));
}

/** Copies of these parts, turned and scattered over the plate. The first is always there, and is part 1. */
export async function scatterParts(
  random: Random,
  picked: PartFile[],
  machine: Machine,
  layerUm: number,
): Promise<Plan> {
  const copies = Array.from(
    { length: random.integer(picked.length, MOST_PARTS) },
    (_, at) => picked[at % picked.length],
  );
  const radii = copies.map(({ sizeMm: [width, depth] }) => Math.hypot(width, depth) / 2 + 1);
  const centres = scatter(random, radii, machine.bedMm.slice(0, 2) as Point);
  const partOf = ({ path, scale }: PartFile): object => ({ file: path, scale });
  // One that has no room to turn is built alone, as it lies.
  const parts = centres[0]
    ? copies.flatMap((file, at) =>
        centres[at] ? { ...partOf(file), at: centres[at], rotateDeg: random.between(0, 360) } : [],
      )
    : [partOf(copies[0])];
  return planBuild({ ...(await parseScenario({ name: "parts", layerUm, parts }, faultSchema)), machine });
}
