import { bottomOf, type Layer, layeredSolid } from "../../layered-solid.ts";
import { plural } from "../../plural.ts";
import { sectionArea } from "../../section/area.ts";
import type { Bounds, Model, Section } from "../../solid.ts";
import { broken, empty } from "../faults.ts";
import { asciiCommands, binaryCommands, type Command, readHeader } from "./commands.ts";

const [HOLE, OUTLINE, OPEN] = [0, 1, 2];

type Polyline = Extract<Command, { kind: "polyline" }>;

interface Drawing {
  /** The polylines at each height. Parts written one after another come back to the same heights. */
  layers: Map<number, Polyline[]>;
  boundsMm: Bounds;
  hatched: boolean;
}

/** Reads a Common Layer Interface file. Contours give the shape; hatches and open lines enclose nothing. */
export function readCli(bytes: Buffer): Model {
  const header = readHeader(bytes);
  const drawing = draw((header.binary ? binaryCommands : asciiCommands)(bytes, header));
  const heights = [...drawing.layers.keys()].toSorted((a, b) => a - b);
  const polylines = [...drawing.layers.values()].flat();
  const notes: string[] = [];

  let isContour = (line: Polyline): boolean => line.direction !== OPEN;
  if (!polylines.some(isContour) && polylines.some(isLoop)) {
    isContour = isLoop;
    notes.push("Every polyline is marked as open; those that end where they start were taken as contours.");
  }
  const open = polylines.filter((line) => !isContour(line)).length;
  if (open > 0) notes.push(`Left out ${plural(open, "open polyline")}, with no area.`);

  const layers = heights.map((zMm): Layer => ({
    zMm,
    section: toSection(drawing.layers.get(zMm)!.filter(isContour)),
  }));
  if (!layers.some(({ section }) => sectionArea(section) > 0)) {
    throw empty(
      `it holds ${drawing.hatched ? "only hatches and " : ""}no closed contour. Export it with contours`,
    );
  }
  const first = layers.findIndex(({ section }) => section.length > 0);
  const last = layers.findLastIndex(({ section }) => section.length > 0);
  const solid = layeredSolid(layers.slice(first, last + 1), bottomOf(heights, first));
  return { solid, boundsMm: drawing.boundsMm, layerHeightsMm: heights, notes };
}

function draw(commands: Iterable<Command>): Drawing {
  const layers = new Map<number, Polyline[]>();
  const min = Float64Array.of(Infinity, Infinity, Infinity);
  const max = min.map((value) => -value);
  let zMm: number | undefined;
  let hatched = false;
  for (const command of commands) {
    if (command.kind === "layer") {
      // To the nanometre, which undoes the rounding of a product such as 3 × 0.1.
      zMm = Math.round(command.zMm * 1e6) / 1e6;
      if (!Number.isFinite(zMm)) throw broken("the height of a layer is not a number");
      if (!layers.has(zMm)) layers.set(zMm, []);
      continue;
    }
    if (zMm === undefined) throw broken("it draws before its first layer");
    if (command.points.length === 0) continue;
    if (command.kind === "polyline") layers.get(zMm)!.push(command);
    else hatched = true;
    for (let at = 0; at < command.points.length; at++) {
      min[at & 1] = Math.min(min[at & 1], command.points[at]);
      max[at & 1] = Math.max(max[at & 1], command.points[at]);
    }
    min[2] = Math.min(min[2], zMm);
    max[2] = Math.max(max[2], zMm);
    if (!Number.isFinite(min[0] + min[1] + max[0] + max[1]))
      throw broken(`a point at ${zMm} mm is not a number`);
  }
  const boundsMm: Bounds = [
    [min[0], min[1], min[2]],
    [max[0], max[1], max[2]],
  ];
  return { layers, boundsMm, hatched };
}

function isLoop({ points }: Polyline): boolean {
  return points.length >= 8 && points[0] === points.at(-2) && points[1] === points.at(-1);
}

function turnOf(points: Float64Array): number {
  let sum = 0;
  for (let at = 2; at + 2 < points.length; at += 2) {
    sum +=
      (points[at] - points[0]) * (points[at + 3] - points[1]) -
      (points[at + 2] - points[0]) * (points[at + 1] - points[1]);
  }
  return Math.sign(sum);
}

/** A hole both runs clockwise and is marked as one. Where all of a layer's contours run one way, the marks decide. */
function toSection(contours: Polyline[]): Section {
  const turns = contours.map(({ points }) => turnOf(points));
  const oneWay = !(turns.includes(1) && turns.includes(-1));
  const section = new Float64Array(contours.reduce((length, { points }) => length + 2 * points.length, 0));
  let length = 0;
  contours.forEach(({ points, direction }, index) => {
    const reverse = oneWay && direction === (turns[index] > 0 ? HOLE : OUTLINE);
    for (let at = 0; at < points.length; at += 2, length += 4) {
      const next = (at + 2) % points.length;
      const [from, to] = reverse ? [next, at] : [at, next];
      section[length] = points[from];
      section[length + 1] = points[from + 1];
      section[length + 2] = points[to];
      section[length + 3] = points[to + 1];
    }
  });
  return section;
}
