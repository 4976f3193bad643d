import { plural } from "../../words.ts";
import { checkLimit } from "../limits.ts";
import { NumberList } from "../number-list.ts";
import { weldCorners } from "../repair/weld.ts";
import type { Model } from "../solid.ts";
import { broken } from "./errors.ts";
import { meshModel, requireThick } from "./mesh-model.ts";
import { Scanner } from "./scanner.ts";

const HEADER_BYTES = 84;
const TRIANGLE_BYTES = 50;

interface Facets {
  /** Nine numbers a triangle. */
  corners: Float32Array | Float64Array;
  notes: string[];
  /** A sign that the file may be cut short. It is, unless its triangles close up. */
  doubt?: string;
}

export function readStl(bytes: Buffer): Model {
  const { corners, notes, doubt } = isBinary(bytes) ? binaryFacets(bytes) : asciiFacets(bytes);
  const model = meshModel(weldCorners(corners));
  if (doubt && model.open) throw broken(`it is cut short: ${doubt}`);
  if (doubt) notes.push(`The mesh is closed, so it was read although ${doubt}.`);
  return requireThick({ ...model, notes: [...notes, ...model.notes] });
}

/** The first word tells nothing: many binary files begin with "solid" too. */
function isBinary(bytes: Buffer): boolean {
  if (
    bytes.length >= HEADER_BYTES &&
    bytes.length === HEADER_BYTES + TRIANGLE_BYTES * bytes.readUInt32LE(80)
  ) {
    return true;
  }
  const head = bytes.subarray(0, 1024);
  return head.includes(0) && !/outer\s+loop\s+vertex/i.test(head.toString("latin1"));
}

function binaryFacets(bytes: Buffer): Facets {
  if (bytes.length < HEADER_BYTES) throw broken("it is cut short within its header");
  const stated = bytes.readUInt32LE(80);
  const room = (bytes.length - HEADER_BYTES) / TRIANGLE_BYTES;
  const mismatch = `its header counts ${plural(stated, "triangle")} and it holds ${Math.floor(room).toLocaleString("en-US")}`;
  if (stated > room && !Number.isInteger(room)) throw broken(`it is cut short, or is not STL: ${mismatch}`);
  // Some exporters leave the count at 0 or get it wrong; others add a few bytes after the last triangle.
  const count = Number.isInteger(room) || stated === 0 ? Math.floor(room) : stated;
  checkLimit("triangles", count);

  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const corners = new Float32Array(9 * count);
  for (let triangle = 0; triangle < count; triangle++) {
    const afterNormal = HEADER_BYTES + TRIANGLE_BYTES * triangle + 12;
    for (let at = 0; at < 9; at++) corners[9 * triangle + at] = view.getFloat32(afterNormal + 4 * at, true);
  }
  if (stated > count) return { corners, notes: [], doubt: mismatch };
  return { corners, notes: stated < count ? [`Every triangle was read, although ${mismatch}.`] : [] };
}

/** Only the vertices matter: normals are often missing or wrong, and names may hold any word. */
function asciiFacets(bytes: Buffer): Facets {
  const scanner = new Scanner(bytes);
  const corners = new NumberList();
  let isStl = false;
  let ended = false;
  let skipped = 0;
  while (scanner.nextWord()) {
    if (scanner.takeWord("outer") && scanner.nextWord() && scanner.takeWord("loop")) {
      if (!readLoop(scanner, corners)) skipped++;
      isStl = true;
      ended = false;
    } else {
      if (scanner.sees("endsolid") || scanner.sees("end solid")) isStl = ended = true;
      scanner.skipWord();
    }
  }
  if (!isStl) throw broken("it is text, but holds no STL facet");
  return {
    corners: corners.view(),
    notes: skipped > 0 ? [`Left out ${plural(skipped, "facet")} with fewer than three vertices.`] : [],
    doubt: ended ? undefined : 'it does not end with "endsolid"',
  };
}

/** Adds a loop as a fan of triangles, and says whether it had enough vertices for one. */
function readLoop(scanner: Scanner, corners: NumberList): boolean {
  const first = corners.length;
  let count = 0;
  for (; scanner.nextWord() && scanner.takeWord("vertex"); count++) {
    if (count >= 3) {
      const last = corners.length - 3;
      for (const from of [first, last])
        for (let axis = 0; axis < 3; axis++) corners.push(corners.at(from + axis));
    }
    for (let axis = 0; axis < 3; axis++) {
      scanner.nextWord();
      corners.push(scanner.wordNumber());
    }
    checkLimit("triangles", corners.length / 9);
  }
  if (!scanner.takeWord("endloop") && !scanner.take("end")) throw scanner.expected('"vertex" or "endloop"');
  if (count < 3) corners.length = first;
  return count >= 3;
}
