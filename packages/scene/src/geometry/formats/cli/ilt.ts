// An ILT job is a zip of Common Layer Interface files, named modelsection_PART_KIND_VECTORS.cli. No specification is
// public. In Magics' jobs the kind `st` is support, and vectors whose two letters end in `k` (vk, uk) are contours.
import { InputError } from "../../../errors.ts";
import { uniteParts, uniteSolids } from "../../combine.ts";
import type { FilePart, Model } from "../../solid.ts";
import { uniteBounds } from "../../transform.ts";
import { Archive } from "../archive.ts";
import { empty, oneLine } from "../errors.ts";
import { Drawing } from "./drawing.ts";
import { heightsOf, solidsOf } from "./layer-stack.ts";

const SECTION_NAME = /^(?:modelsection_)?(.+)_(s\d+|st\d*)_([a-z\d]+)\.cli$/;

interface Entry {
  path: string;
  isSupport: boolean;
  isContour: boolean;
}

export function readIlt(bytes: Buffer): Model {
  const archive = new Archive(bytes);
  const entries = new Map<string, Entry[]>();
  for (const path of archive.names().sort()) {
    const file = path.slice(path.lastIndexOf("/") + 1);
    if (!file.endsWith(".cli") || file.startsWith(".")) continue;
    // A file with any other name is a part of its own.
    const [, name = file.slice(0, -4), kind = "", vectors = ""] = SECTION_NAME.exec(file) ?? [];
    const entry = { path, isSupport: kind.startsWith("st"), isContour: /^.k$/.test(vectors) };
    entries.set(name, [...(entries.get(name) ?? []), entry]);
  }
  if (entries.size === 0) throw empty("it holds no .cli file");
  const read = [...entries].map(([name, own]) => readPart(oneLine(name), own, archive));
  const parts = read.map(({ part }) => part);
  return {
    ...uniteParts(parts),
    boundsMm: uniteBounds(
      read
        .flatMap(({ drawings }) => drawings)
        .map(({ boundsMm }) => boundsMm)
        .filter(([min]) => min[0] < Infinity),
    ),
    layerHeightsMm: heightsOf(...read.flatMap(({ drawings }) => drawings)),
    isAboutPlateCentre: true,
    notes: [],
  };
}

function readPart(name: string, entries: Entry[], archive: Archive): { part: FilePart; drawings: Drawing[] } {
  const draw = (isWanted: (entry: Entry) => boolean): Drawing =>
    entries.filter(isWanted).reduce((drawing, { path }) => addEntry(drawing, archive, path), new Drawing());
  // Contours say all that there is to say about a part, so its fill, which is most of the job, is not unpacked.
  const hasContours = entries.some(({ isSupport, isContour }) => isContour && !isSupport);
  const drawings = [
    draw(({ isSupport, isContour }) => !isSupport && (isContour || !hasContours)),
    draw(({ isSupport, isContour }) => isSupport && isContour),
    draw(({ isSupport, isContour }) => isSupport && !isContour),
  ];
  const layerHeightsMm = heightsOf(...drawings);
  const own = solidsOf(layerHeightsMm, drawings[0]);
  const held = solidsOf(layerHeightsMm, drawings[1], drawings[2]);
  if (!own.filled) throw empty(`its part ${name} has no closed contour. Export the job with contours`);
  // Loose lines among a part's contours are features of one track. Among fill they can only be supports.
  const solid = hasContours && own.walls ? uniteSolids([own.filled, own.walls]) : own.filled;
  const supports = [held.filled, held.walls, hasContours ? undefined : own.walls].filter(
    (each) => each !== undefined,
  );
  const part = {
    name,
    solid,
    supports: supports.length > 0 ? uniteSolids(supports) : undefined,
    layerHeightsMm,
  };
  return { part, drawings };
}

function addEntry(drawing: Drawing, archive: Archive, path: string): Drawing {
  try {
    return drawing.add(archive.read(path)!);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.code, `in ${oneLine(path).slice(0, 100)}, ${error.message}`);
  }
}
