import { scratchBuffer } from "../scratch-buffer.ts";
import type { Section } from "../solid.ts";

/** A path of edges that only ever rises in y. Its points are `first` to `last` of the shared arrays. */
export interface Chain {
  first: number;
  last: number;
  /** 1 where the edges run towards lower y, as on the left of an outline, and -1 where they run up. */
  direction: number;
  /** One of its edges, as an offset into the section. */
  edge: number;
  /** Its lowest and highest x. */
  left: number;
  right: number;
}

/** Valid until the next call of {@link linkChains}. */
export interface Chains {
  chains: Chain[];
  xs: Float64Array;
  ys: Float64Array;
  /** The integral of x over y from the chain's first point to each of its points. */
  integrals: Float64Array;
}

/** Only copies of one edge fill more slots in a row. To pass them all would take the square of their number. */
const MOST_PROBES = 16;

const tableMemory = scratchBuffer(Int32Array);
const nextMemory = scratchBuffer(Int32Array);
const followsMemory = scratchBuffer(Uint8Array);
const xMemory = scratchBuffer(Float64Array);
const yMemory = scratchBuffer(Float64Array);
const integralMemory = scratchBuffer(Float64Array);

/**
 * Links the edges of a section into chains, leaving out those along x. Edges that fail to link only make more
 * chains. No chain holds edges from both before and after the offset `border`.
 */
export function linkChains(section: Section, border: number): Chains {
  const count = section.length / 4;
  const next = nextMemory(count).fill(-1, 0, count);
  const follows = followsMemory(count).fill(0, 0, count);
  linkEdges(section, 0, border, next, follows);
  linkEdges(section, border, section.length, next, follows);

  const [xs, ys, integrals] = [xMemory(2 * count), yMemory(2 * count), integralMemory(2 * count)];
  const chains: Chain[] = [];
  for (let head = 0, point = 0; head < count; head++) {
    if (follows[head] === 1 || section[4 * head + 1] === section[4 * head + 3]) continue;
    const first = point;
    const low = lowEnd(section, 4 * head);
    let x = (xs[point] = section[low]);
    let y = (ys[point] = section[low + 1]);
    let integral = (integrals[point++] = 0);
    let [left, right] = [x, x];
    for (let edge = head; edge >= 0; edge = next[edge]) {
      const high = 4 * edge + (~low & 2);
      integrals[point] = integral += ((x + section[high]) * (section[high + 1] - y)) / 2;
      x = xs[point] = section[high];
      y = ys[point++] = section[high + 1];
      if (x < left) left = x;
      if (x > right) right = x;
    }
    chains.push({ first, last: point - 1, direction: (low & 2) - 1, edge: 4 * head, left, right });
  }
  return { chains, xs, ys, integrals };
}

function lowEnd(section: Section, edge: number): number {
  // A branch would be mispredicted for every other edge.
  return edge + (+(section[edge + 1] >= section[edge + 3]) << 1);
}

/** Gives each edge the one that goes on upwards from its high end in the same direction. */
function linkEdges(
  section: Section,
  first: number,
  end: number,
  next: Int32Array,
  follows: Uint8Array,
): void {
  if (end === first) return;
  const shift = Math.clz32(end - first);
  const mask = -1 >>> shift;
  const table = tableMemory(mask + 1).fill(-1, 0, mask + 1);
  const words = new Int32Array(section.buffer, section.byteOffset, 2 * section.length);
  for (let edge = first; edge < end; edge += 4) {
    if (section[edge + 1] === section[edge + 3]) continue;
    const low = lowEnd(section, edge);
    let slot = hashOf(words, low) >>> shift;
    for (let left = MOST_PROBES; table[slot] >= 0 && left > 0; left--) slot = (slot + 1) & mask;
    table[slot] = low;
  }
  for (let edge = first; edge < end; edge += 4) {
    if (section[edge + 1] === section[edge + 3]) continue;
    const high = lowEnd(section, edge) ^ 2;
    for (
      let slot = hashOf(words, high) >>> shift, left = MOST_PROBES;
      table[slot] >= 0 && left-- > 0;
      slot = (slot + 1) & mask
    ) {
      const low = table[slot];
      if (section[low] !== section[high] || section[low + 1] !== section[high + 1]) continue;
      if (((low ^ high) & 2) === 0 || follows[low >> 2] === 1) continue;
      next[edge >> 2] = low >> 2;
      follows[low >> 2] = 1;
      break;
    }
  }
}

function hashOf(words: Int32Array, point: number): number {
  const x = Math.imul(words[2 * point] ^ words[2 * point + 1], 0x85ebca6b);
  return Math.imul(x ^ (x >>> 15) ^ words[2 * point + 2] ^ words[2 * point + 3], 0x9e3779b1);
}
