import type { Placement, Point3, Polygon, Section, Solid } from "../geometry/solid.ts";
import { placementMatrix, vertexBounds } from "../geometry/transform.ts";
import type { Point } from "../grid.ts";
import type { Shape } from "../scenario/shape.ts";

/** A shape as a rule for its cuts, which is exact and far quicker than a mesh. */
interface Form {
  /** The loops of the cut just below a height: anticlockwise around metal, clockwise around holes. */
  loops(zMm: number): Polygon[];
  /** Points whose bounds are the form's own, however it is placed. */
  extremes: Point3[];
}

// Enough sides to keep a circle's area within 0.1%.
const SIDES = 96;

export function shapeSolid(shape: Shape): Solid {
  return toSolid(formOf(shape));
}

function formOf(shape: Shape): Form {
  switch (shape.shape) {
    case "box": {
      const [width, depth, height] = shape.sizeMm;
      return stack(height, 1, () => [rectangle(-width / 2, width / 2, depth)]);
    }
    case "cylinder": {
      const { diameterMm, heightMm, topDiameterMm = diameterMm, wallMm = Infinity } = shape;
      return stack(heightMm, 1, (share) => {
        const radius = (diameterMm + (topDiameterMm - diameterMm) * share) / 2;
        return radius > wallMm ? [circle(radius), circle(radius - wallMm).reverse()] : [circle(radius)];
      });
    }
    case "sphere":
      return stack(shape.diameterMm, 2, (share) => [
        circle(shape.diameterMm * Math.sqrt(share * (1 - share))),
      ]);
    case "prism": {
      const { heightMm, twistDeg = 0, topScale = 1 } = shape;
      const outline = anticlockwise(shape.pointsMm);
      return stack(heightMm, Math.ceil(Math.abs(twistDeg)) || 1, (share) => [
        outline.map(
          mover({ scale: 1 + (topScale - 1) * share, rotateDeg: twistDeg * share, moveMm: [0, 0, 0] }),
        ),
      ]);
    }
    case "profile":
      return profile(shape.pointsMm, shape.depthMm);
    case "group": {
      const forms = shape.bodies.map((body) =>
        placeForm(formOf(body), {
          scale: 1,
          rotateDeg: body.rotateDeg ?? 0,
          moveMm: body.offsetMm ?? [0, 0, 0],
        }),
      );
      return {
        loops: (zMm) => forms.flatMap((form) => form.loops(zMm)),
        extremes: forms.flatMap((form) => form.extremes),
      };
    }
  }
}

/** A form that stands on z 0. Its widest cuts are among those at `steps` equal shares of its height. */
function stack(heightMm: number, steps: number, loopsAt: (share: number) => Polygon[]): Form {
  const shares = Array.from({ length: steps + 1 }, (_, step) => step / steps);
  return {
    loops: (zMm) => (zMm > 0 && zMm <= heightMm ? loopsAt(zMm / heightMm) : []),
    extremes: shares.flatMap((share) => loopsAt(share)[0].map(([x, y]): Point3 => [x, y, share * heightMm])),
  };
}

function profile(points: Polygon, depthMm: number): Form {
  return {
    loops(zMm) {
      const crossings: number[] = [];
      for (const [index, [x0, z0]] of points.entries()) {
        const [x1, z1] = points[(index + 1) % points.length];
        if (z0 < zMm !== z1 < zMm) crossings.push(x0 + ((x1 - x0) * (zMm - z0)) / (z1 - z0));
      }
      return crossings
        .sort((a, b) => a - b)
        .flatMap((x, at) => (at % 2 ? [rectangle(crossings[at - 1], x, depthMm)] : []));
    },
    extremes: points.flatMap(([x, z]): Point3[] => [
      [x, -depthMm / 2, z],
      [x, depthMm / 2, z],
    ]),
  };
}

function rectangle(left: number, right: number, depth: number): Polygon {
  return [
    [left, -depth / 2],
    [right, -depth / 2],
    [right, depth / 2],
    [left, depth / 2],
  ];
}

function circle(radius: number): Polygon {
  return Array.from({ length: SIDES }, (_, side): Point => {
    const angle = (2 * Math.PI * side) / SIDES;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
}

function anticlockwise(points: Polygon): Polygon {
  const twiceArea = points.reduce((sum, [x0, y0], index) => {
    const [x1, y1] = points[(index + 1) % points.length];
    return sum + x0 * y1 - x1 * y0;
  }, 0);
  return twiceArea < 0 ? points.toReversed() : points;
}

function mover(placement: Placement): (point: Point | Point3) => Point {
  const [cos, sin] = placementMatrix(placement);
  const [dx, dy] = placement.moveMm;
  return (point) => [point[0] * cos - point[1] * sin + dx, point[0] * sin + point[1] * cos + dy];
}

function placeForm(form: Form, placement: Placement): Form {
  const { scale, moveMm } = placement;
  const move = mover(placement);
  return {
    loops: (zMm) => form.loops((zMm - moveMm[2]) / scale).map((loop) => loop.map(move)),
    extremes: form.extremes.map((point) => [...move(point), point[2] * scale + moveMm[2]]),
  };
}

function toSolid(form: Form): Solid {
  return {
    boundsMm: vertexBounds(Float64Array.from(form.extremes.flat())),
    section: (zMm) => toSection(form.loops(zMm)),
    place: (placement) => toSolid(placeForm(form, placement)),
  };
}

function toSection(loops: Polygon[]): Section {
  const section = new Float64Array(4 * loops.reduce((edges, loop) => edges + loop.length, 0));
  let at = 0;
  for (const loop of loops) {
    for (let index = 0, from = loop.at(-1)!; index < loop.length; from = loop[index++]) {
      section[at++] = from[0];
      section[at++] = from[1];
      section[at++] = loop[index][0];
      section[at++] = loop[index][1];
    }
  }
  return section;
}
