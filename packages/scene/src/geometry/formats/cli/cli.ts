import { sumBy } from "../../../numbers.ts";
import { plural } from "../../../words.ts";
import { bottomOf, type SectionLayer, layeredSolid } from "../../layered-solid.ts";
import { checkLimit } from "../../limits.ts";
import { sectionArea } from "../../section/area.ts";
import type { Bounds, Model, Section } from "../../solid.ts";
import { broken, checkCoordinates, empty } from "../errors.ts";
import { NumberList } from "../number-list.ts";
import { asciiCommands, binaryCommands, type CliCommand, readHeader } from "./commands.ts";

const [HOLE, OUTLINE, OPEN] = [0, 1, 2];

type Polyline = Pick<Extract<CliCommand, { kind: "polyline" }>, "direction" | "points">;

interface Drawing {
  /**
   * The polylines at each height, each as its direction, its length and its numbers, since a full plate has too many
   * to keep as objects. Parts written one after another come back to the same heights.
   */
  layers: Map<number, NumberList>;
  boundsMm: Bounds;
  hatched: boolean;
}

/** Reads a Common Layer Interface file. Contours give the shape; hatches and open lines enclose nothing. */
export function readCli(bytes: Buffer): Model {
  const header = readHeader(bytes);
  const drawing = draw((header.binary ? binaryCommands : asciiCommands)(bytes, header));
  const heights = [...drawing.layers.keys()].toSorted((a, b) => a - b);
  const polylinesAt = (zMm: number): Polyline[] => unpack(drawing.layers.get(zMm)!.view());
  const hasAny = (fits: (line: Polyline) => boolean): boolean =>
    heights.some((zMm) => polylinesAt(zMm).some(fits));
  const notes: string[] = [];

  let isContour = (line: Polyline): boolean => line.direction !== OPEN;
  if (!hasAny(isContour) && hasAny(isLoop)) {
    isContour = isLoop;
    notes.push("Every polyline is marked as open; those that end where they start were taken as contours.");
  }
  let open = 0;
  const layers = heights.map((zMm): SectionLayer => {
    const polylines = polylinesAt(zMm);
    const contours = polylines.filter(isContour);
    open += polylines.length - contours.length;
    return { zMm, section: toSection(contours) };
  });
  if (open > 0) notes.push(`Left out ${plural(open, "open polyline")}, with no area.`);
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

function draw(commands: Iterable<CliCommand>): Drawing {
  const layers = new Map<number, NumberList>();
  const min = Float64Array.of(Infinity, Infinity, Infinity);
  const max = min.map((value) => -value);
  let zMm: number | undefined;
  let hatched = false;
  let pointCount = 0;
  for (const command of commands) {
    if (command.kind === "layer") {
      // To the nanometre, which undoes the rounding of a product such as 3 × 0.1.
      zMm = Math.round(command.zMm * 1e6) / 1e6;
      checkCoordinates("the height of a layer", zMm);
      if (!layers.has(zMm)) checkLimit("layers", layers.set(zMm, new NumberList()).size);
      continue;
    }
    if (zMm === undefined) throw broken("it draws before its first layer");
    if (command.points.length === 0) continue;
    if (command.kind === "polyline") {
      checkLimit("points of contours", (pointCount += command.points.length / 2));
      pack(command, layers.get(zMm)!);
    } else hatched = true;
    for (let at = 0; at < command.points.length; at++) {
      min[at & 1] = Math.min(min[at & 1], command.points[at]);
      max[at & 1] = Math.max(max[at & 1], command.points[at]);
    }
    min[2] = Math.min(min[2], zMm);
    max[2] = Math.max(max[2], zMm);
    checkCoordinates("a coordinate of a point", min[0], min[1], max[0], max[1]);
  }
  const boundsMm: Bounds = [
    [min[0], min[1], min[2]],
    [max[0], max[1], max[2]],
  ];
  return { layers, boundsMm, hatched };
}

function pack({ direction, points }: Polyline, into: NumberList): void {
  into.push(direction);
  into.push(points.length);
  for (const value of points) into.push(value);
}

function unpack(packed: Float64Array): Polyline[] {
  const polylines: Polyline[] = [];
  for (let at = 0; at < packed.length; at += 2 + packed[at + 1]) {
    polylines.push({ direction: packed[at], points: packed.subarray(at + 2, at + 2 + packed[at + 1]) });
  }
  return polylines;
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
  const section = new Float64Array(sumBy(contours, ({ points }) => 2 * points.length));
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
