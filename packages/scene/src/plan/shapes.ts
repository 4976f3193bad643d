import { uniteSolids } from "../geometry/combine.ts";
import { joinSections } from "../geometry/section/join.ts";
import { transformSection } from "../geometry/section/transform.ts";
import type { Polygon, Section, Solid } from "../geometry/solid.ts";
import {
  compose,
  IDENTITY,
  placementMatrix,
  transformVertices,
  vertexBounds,
} from "../geometry/transform.ts";
import type { Point } from "../grid.ts";
import { sumBy } from "../numbers.ts";
import type { Shape } from "../scenario/shape.ts";

// Enough sides to keep a circle's area within 0.1%.
const SIDES = 96;

/** A shape as a rule for its cuts, which is far quicker than a mesh. */
export function shapeSolid(shape: Shape): Solid {
  switch (shape.shape) {
    case "box": {
      const [width, depth, height] = shape.sizeMm;
      const outline = rectangle(-width / 2, width / 2, depth);
      return stack(height, 1, () => outline);
    }
    case "cylinder": {
      const { diameterMm, heightMm, topDiameterMm = diameterMm, wallMm = Infinity } = shape;
      const [disc, hole] = [loop(circle()), loop(circle().reverse())];
      const ring = remembering((radius: number) => {
        const outer = scaled(disc, radius);
        return radius > wallMm ? joinSections([outer, scaled(hole, radius - wallMm)]) : outer;
      });
      return stack(heightMm, 1, (share) => ring((diameterMm + (topDiameterMm - diameterMm) * share) / 2));
    }
    case "sphere": {
      const disc = loop(circle());
      return stack(shape.diameterMm, 2, (share) =>
        scaled(disc, shape.diameterMm * Math.sqrt(share * (1 - share))),
      );
    }
    case "prism": {
      const { heightMm, twistDeg = 0, topScale = 1 } = shape;
      const outline = loop(anticlockwise(shape.pointsMm));
      return stack(heightMm, twistSteps(twistDeg), (share) =>
        scaled(outline, 1 + (topScale - 1) * share, twistDeg * share),
      );
    }
    case "profile":
      return profile(shape.pointsMm, shape.depthMm);
    case "group":
      return uniteSolids(
        shape.bodies.map((body) =>
          shapeSolid(body).place({
            scale: 1,
            rotateDeg: body.rotateDeg ?? 0,
            moveMm: body.offsetMm ?? [0, 0, 0],
          }),
        ),
      );
  }
}

/** No fewer than its solid would have. A group of twisted prisms could fill the memory before it was counted. */
export function shapeVertexCount(shape: Shape): number {
  if (shape.shape === "group") return sumBy(shape.bodies, (body) => shapeVertexCount(body));
  if (shape.shape === "prism") return shape.pointsMm.length * (twistSteps(shape.twistDeg) + 1);
  return shape.shape === "profile" ? 2 * shape.pointsMm.length : 4 * SIDES;
}

function twistSteps(twistDeg = 0): number {
  return Math.ceil(Math.abs(twistDeg)) || 1;
}

/** `extremes` holds x, y and z of points whose bounds are the solid's own, however it is turned. */
function ruledSolid(cut: (zMm: number) => Section, extremes: Float64Array, matrix = IDENTITY): Solid {
  const [scale, liftMm] = [matrix[8], matrix[11]];
  const placed = remembering((section: Section) => transformSection(section, matrix));
  return {
    boundsMm: vertexBounds(transformVertices(extremes, matrix)),
    vertexCount: extremes.length / 3,
    section: (zMm) => placed(cut((zMm - liftMm) / scale)),
    place: (placement) => ruledSolid(cut, extremes, compose(matrix, placementMatrix(placement))),
  };
}

/** Upright walls ask for the same section in layer after layer. */
function remembering<Key>(make: (key: Key) => Section): (key: Key) => Section {
  let last: { key: Key; section: Section } | undefined;
  return (key) => (last && last.key === key ? last : (last = { key, section: make(key) })).section;
}

/** A solid that stands on z 0. Its widest cuts are among those at `steps` equal shares of its height. */
function stack(heightMm: number, steps: number, cutAt: (share: number) => Section): Solid {
  const extremes: number[] = [];
  for (let step = 0; step <= steps; step++) {
    const cut = cutAt(step / steps);
    for (let at = 0; at < cut.length; at += 4) extremes.push(cut[at], cut[at + 1], (step / steps) * heightMm);
  }
  return ruledSolid(
    (zMm) => (zMm > 0 && zMm <= heightMm ? cutAt(zMm / heightMm) : new Float64Array()),
    Float64Array.from(extremes),
  );
}

function profile(points: Polygon, depthMm: number): Solid {
  const edges = loop(points);
  const cut = (zMm: number): Section => {
    const crossings: number[] = [];
    for (let at = 0; at < edges.length; at += 4) {
      const [x0, z0, x1, z1] = [edges[at], edges[at + 1], edges[at + 2], edges[at + 3]];
      if (z0 < zMm !== z1 < zMm) crossings.push(x0 + ((x1 - x0) * (zMm - z0)) / (z1 - z0));
    }
    crossings.sort((a, b) => a - b);
    const bars: Section[] = [];
    for (let at = 0; at < crossings.length; at += 2)
      bars.push(rectangle(crossings[at], crossings[at + 1], depthMm));
    return joinSections(bars);
  };
  return ruledSolid(
    cut,
    Float64Array.from(points.flatMap(([x, z]) => [x, -depthMm / 2, z, x, depthMm / 2, z])),
  );
}

function rectangle(left: number, right: number, depth: number): Section {
  return loop([
    [left, -depth / 2],
    [right, -depth / 2],
    [right, depth / 2],
    [left, depth / 2],
  ]);
}

function circle(): Polygon {
  return Array.from({ length: SIDES }, (_, side): Point => {
    const angle = (2 * Math.PI * side) / SIDES;
    return [Math.cos(angle), Math.sin(angle)];
  });
}

function anticlockwise(points: Polygon): Polygon {
  const twiceArea = points.reduce((sum, [x0, y0], index) => {
    const [x1, y1] = points[(index + 1) % points.length];
    return sum + x0 * y1 - x1 * y0;
  }, 0);
  return twiceArea < 0 ? points.toReversed() : points;
}

function scaled(section: Section, scale: number, rotateDeg = 0): Section {
  return transformSection(section, placementMatrix({ scale, rotateDeg, moveMm: [0, 0, 0] }));
}

function loop(points: Polygon): Section {
  const edges = new Float64Array(4 * points.length);
  for (const [index, point] of points.entries()) {
    edges.set(point, 4 * index);
    edges.set(points[(index + 1) % points.length], 4 * index + 2);
  }
  return edges;
}
