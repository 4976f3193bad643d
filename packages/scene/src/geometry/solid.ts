import type { Point } from "../grid.ts";

export type Point3 = [x: number, y: number, z: number];
export type Bounds = [min: Point3, max: Point3];

/** Triangles over shared vertices, in millimetres. */
export interface Mesh {
  /** x, y and z of each vertex. */
  vertices: Float64Array;
  /** Three vertex numbers for each triangle, anticlockwise seen from outside. */
  triangles: Uint32Array;
}

/**
 * A horizontal cut, as directed edges of four numbers each: x0, y0, x1, y1. The edges form closed loops, in
 * no particular order. A point is inside where their winding number is not zero.
 */
export type Section = Float64Array;

/** Scale about the origin, then turn anticlockwise about the z axis, then move. */
export interface Placement {
  scale: number;
  rotateDeg: number;
  moveMm: Point3;
}

/** Anything that can be cut at a height: a mesh, or the slices of a file that is already sliced. */
export interface Solid {
  boundsMm: Bounds;
  /** How many points it is made of, which is what each placing of it costs. */
  vertexCount: number;
  /**
   * The cut just below `zMm`: a flat top at that height is in it, and a flat bottom is not. Walls without thickness are
   * made `pixelMm` wide, if that is given, so that a picture of the cut shows them.
   */
  section(zMm: number, pixelMm?: number): Section;
  /** The same solid somewhere else, with exact new bounds. */
  place(placement: Placement): Solid;
}

/** What a geometry file holds. */
export interface Model {
  solid: Solid;
  /** Supports that the file itself brings, in the same coordinates. */
  supports?: Solid;
  /** All that the file spans, supports included. A sliced file spans the heights written for its layers. */
  boundsMm: Bounds;
  /** The heights at which a file that is already sliced has layers. */
  layerHeightsMm?: number[];
  /** The named parts that make up the solid, in an ILT job or a STEP file. */
  parts?: FilePart[];
  /** Whether the file is a job that is laid out already, with the middle of the plate as its origin. */
  isAboutPlateCentre?: boolean;
  /** What was repaired or left out, one sentence each. */
  notes: string[];
}

export type FilePart = Pick<Model, "solid" | "supports" | "layerHeightsMm"> & { name: string };

export type Polygon = Point[];
