import { BALL, HALF_BALL, type Lattice } from "../../lattice/lattice.ts";
import { checkLimit } from "../../limits.ts";
import { NumberList } from "../../number-list.ts";
import { broken } from "../errors.ts";
import type { Attributes } from "./xml.ts";

/** Collects the elements of one `<beamlattice>`, as the 3MF Beam Lattice Extension 1.2 defines them. */
export class BeamLatticeReader {
  /** The object that the lattice is clipped against, and the side of it that is kept. */
  readonly clipping?: { id: string; keep: "inside" | "outside" };
  readonly #vertices: Float64Array;
  readonly #lengthOf: (written: string | undefined) => number;
  readonly #defaults: {
    radius: number;
    minLength: number;
    cap: string;
    ballMode: string;
    ballRadius?: string;
  };
  readonly #primitives = new NumberList();
  /** By vertex: the largest round cap, since all the beams that meet there can share it. */
  readonly #caps = new Map<number, number>();
  /** By vertex, the radius of its ball. */
  readonly #balls = new Map<number, number>();
  #beamCount = 0;

  /** `lengthOf` reads a number in the file's unit as millimetres. */
  constructor(given: Attributes, vertices: Float64Array, lengthOf: (written: string | undefined) => number) {
    // Version 1.2 moved the balls' attributes to a namespace of their own.
    const attributes = Object.fromEntries(
      Object.entries(given).map(([name, value]) => [name.replace(/^.*:ball/, "ball"), value]),
    );
    this.#vertices = vertices;
    this.#lengthOf = lengthOf;
    this.#defaults = {
      radius: this.#radius(attributes.radius),
      minLength: lengthOf(attributes.minlength ?? "0"),
      cap: attributes.cap ?? "sphere",
      ballMode: oneOf("ballmode", attributes.ballmode, ["none", "mixed", "all"]),
      ballRadius: attributes.ballradius,
    };
    const keep = oneOf("clippingmode", attributes.clippingmode, ["none", "inside", "outside"] as const);
    if (keep !== "none") this.clipping = { id: attributes.clippingmesh?.trim() ?? "", keep };
  }

  addBeam({ v1, v2, r1, r2 = r1, cap1, cap2 }: Attributes): void {
    checkLimit("beams", ++this.#beamCount);
    const { radius, minLength, cap, ballMode, ballRadius } = this.#defaults;
    const ends = [this.#vertex(v1), this.#vertex(v2)];
    const radii = [r1, r2].map((written) => (written === undefined ? radius : this.#radius(written)));
    const [from, to] = ends.map((vertex) => this.#pointOf(vertex));
    const length = Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    if (length < minLength || length === 0) return;
    const axis = to.map((mm, at) => (mm - from[at]) / length);
    this.#add(from, axis, length, radii[0], radii[1]);
    for (const [end, written = cap] of [cap1, cap2].entries()) {
      const vertex = ends[end];
      const mode = oneOf("cap", written, ["sphere", "hemisphere", "butt"]);
      if (mode === "sphere") this.#caps.set(vertex, Math.max(this.#caps.get(vertex) ?? 0, radii[end]));
      if (mode === "hemisphere")
        this.#add(end ? to : from, end ? axis : axis.map((value) => -value), HALF_BALL, radii[end]);
      if (ballMode === "all") this.#balls.set(vertex, this.#radius(ballRadius));
    }
  }

  addBall({ vindex, r = this.#defaults.ballRadius }: Attributes): void {
    if (this.#defaults.ballMode !== "none") this.#balls.set(this.#vertex(vindex), this.#radius(r));
  }

  finish(): Lattice {
    for (const vertex of new Set([...this.#caps.keys(), ...this.#balls.keys()])) {
      const radius = Math.max(this.#caps.get(vertex) ?? 0, this.#balls.get(vertex) ?? 0);
      this.#add(this.#pointOf(vertex), [0, 0, 1], BALL, radius);
    }
    return this.#primitives.view();
  }

  #add(point: number[], axis: number[], length: number, radius: number, endRadius = radius): void {
    for (const value of [...point, ...axis, length, radius, endRadius]) this.#primitives.push(value);
  }

  #pointOf(vertex: number): number[] {
    return [0, 1, 2].map((axis) => this.#vertices[3 * vertex + axis]);
  }

  #vertex(written: string | undefined): number {
    const vertex = Number(written || NaN);
    if (vertex >>> 0 === vertex && 3 * vertex < this.#vertices.length) return vertex;
    throw broken(`a beam lattice uses vertex ${written} of ${this.#vertices.length / 3}`);
  }

  #radius(written: string | undefined): number {
    const radius = this.#lengthOf(written);
    if (radius < 0) throw broken(`a beam lattice has the negative radius ${written}`);
    return radius;
  }
}

/** The first choice is the default. */
function oneOf<T extends string>(name: string, written: string | undefined, choices: readonly T[]): T {
  const choice = written === undefined ? choices[0] : choices.find((known) => known === written.trim());
  if (choice) return choice;
  throw broken(
    `a beam lattice has the ${name} ${JSON.stringify(written)}, which is none of ${choices.join(", ")}`,
  );
}
