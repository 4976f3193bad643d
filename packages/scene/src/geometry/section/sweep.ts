import type { Chain, Chains } from "./chains.ts";

/** The piece of a chain that lies in a band of y. */
export class Side {
  readonly chain: Chain;
  /** The first points of the chain's edges that hold the band's bottom and top. */
  bottomEdge: number;
  topEdge: number;
  bottomX: number;
  topX = 0;
  /** The integral of x over the band, so that the area between two sides is the difference of theirs. */
  integral = 0;
  /** The same, over the chain below the band. */
  integralBelow = 0;

  constructor(chain: Chain, x: number) {
    this.chain = chain;
    this.bottomEdge = this.topEdge = chain.first;
    this.bottomX = x;
  }
}

/** Sides that overlap by less than this share of their farthest x, which sets their rounding, are taken to touch. */
const TOUCHING = 1e-11;
/**
 * Each crossing costs a pass over all sides, so a tangle would take the cube of its size. Once crossings have cost so
 * many steps, they are followed only down to bands of this share of the height.
 */
const TANGLE = { steps: 1e6, finestShare: 1 / 1024 };

/**
 * Cuts the plane into bands of y, upwards, within which no chains start, end or cross. `visit` gets the sides
 * of each band from left to right.
 */
export function sweep(
  paths: Chains,
  visit: (sides: readonly Side[], bottom: number, top: number) => void,
): void {
  const { chains, xs, ys } = paths;
  chains.sort((a, b) => ys[a.first] - ys[b.first]);
  const sides: Side[] = [];
  // Where chains were found to cross further up, the nearest last.
  const crossings: number[] = [];
  let [bottom, steps, finest] = [0, 0, 0];
  for (let waiting = 0; waiting < chains.length || sides.length > 0;) {
    if (sides.length === 0) bottom = ys[chains[waiting].first];
    for (; waiting < chains.length && ys[chains[waiting].first] === bottom; waiting++) {
      sides.push(new Side(chains[waiting], xs[chains[waiting].first]));
    }
    let top = crossings.pop();
    if (top === undefined) {
      top = waiting < chains.length ? ys[chains[waiting].first] : Infinity;
      for (const side of sides) top = Math.min(top, ys[side.chain.last]);
    }
    for (;;) {
      for (const side of sides) reach(paths, side, top);
      sortSides(sides);
      const crossing = top - bottom > 2 * finest ? anyCrossing(paths, sides, bottom, top) : top;
      if (crossing === top) break;
      crossings.push(top);
      top = Math.min(Math.max(crossing, bottom + finest), top - finest);
      if ((steps += sides.length) > TANGLE.steps) finest ||= finestBand(paths);
    }
    visit(sides, bottom, top);

    let kept = 0;
    for (const side of sides) {
      if (ys[side.chain.last] === top) continue;
      side.bottomEdge = side.topEdge;
      side.bottomX = side.topX;
      side.integralBelow += side.integral;
      sides[kept++] = side;
    }
    while (sides.length > kept) sides.pop();
    bottom = top;
  }
}

/** Never so thin that rounding would swallow it. */
function finestBand({ chains, ys }: Chains): number {
  const low = ys[chains[0].first];
  const high = chains.reduce((top, { last }) => Math.max(top, ys[last]), low);
  return Math.max(TANGLE.finestShare * (high - low), TOUCHING * Math.max(-low, high));
}

function xAt({ xs, ys }: Chains, edge: number, y: number): number {
  return xs[edge] + ((xs[edge + 1] - xs[edge]) * (y - ys[edge])) / (ys[edge + 1] - ys[edge]);
}

function reach(paths: Chains, side: Side, top: number): void {
  const { xs, ys, integrals } = paths;
  let edge = side.bottomEdge;
  while (ys[edge + 1] < top) edge++;
  side.topEdge = edge;
  side.topX = xAt(paths, edge, top);
  side.integral = integrals[edge] + ((xs[edge] + side.topX) * (top - ys[edge])) / 2 - side.integralBelow;
}

/** By insertion, for as long as the order is much like that of the band before. */
function sortSides(sides: Side[]): void {
  for (let next = 1, moves = 0; next < sides.length; next++) {
    if (moves > 32 * sides.length)
      return void sides.sort((a, b) => a.bottomX + a.topX - (b.bottomX + b.topX));
    const side = sides[next];
    const middle = side.bottomX + side.topX;
    let at = next;
    for (; at > 0 && sides[at - 1].bottomX + sides[at - 1].topX > middle; at--) sides[at] = sides[at - 1];
    sides[at] = side;
    moves += next - at;
  }
}

function farthestX({ left, right }: Chain): number {
  return Math.max(-left, right);
}

/** A y inside the band at which it must be split, or its top where the sides keep their order all through it. */
function anyCrossing(paths: Chains, sides: readonly Side[], bottom: number, top: number): number {
  const { ys } = paths;
  for (let at = 1; at < sides.length; at++) {
    const left = sides[at - 1];
    const right = sides[at];
    // Most neighbours are nowhere near each other.
    if (left.chain.right <= right.chain.left) continue;
    const slack = TOUCHING * (farthestX(left.chain) + farthestX(right.chain));
    let y = bottom;
    let gap = right.bottomX - left.bottomX;
    for (let i = left.bottomEdge, j = right.bottomEdge; y < top;) {
      const nextY = Math.min(ys[i + 1], ys[j + 1], top);
      const nextGap = nextY === top ? right.topX - left.topX : xAt(paths, j, nextY) - xAt(paths, i, nextY);
      if (gap < -slack || nextGap < -slack) {
        const split = gap * nextGap < 0 ? y + ((nextY - y) * gap) / (gap - nextGap) : bottom;
        if (split > bottom && split < top) return split;
        // Sides that touch at both ends of the band are in arbitrary order. A corner between the ends decides it.
        if (nextY > bottom && nextY < top) return nextY;
        if (y > bottom) return y;
      }
      if (ys[i + 1] === nextY) i++;
      if (ys[j + 1] === nextY) j++;
      y = nextY;
      gap = nextGap;
    }
  }
  return top;
}
