import { type Ring, type Spans, traceRegion } from "@bedtwin/scene";

/**
 * Edges run this far inside the pixels' own. A rasteriser that truncates points and fills inclusively, as OpenCV does,
 * then draws the very same pixels as one that tests their centres.
 */
const INSET_PX = 0.1;

/** One closed line round a connected region. Each hole is joined to it by a cut of no width through the region. */
export function polygonOf(region: Spans): Ring {
  const [outer, ...holes] = traceRegion(region).map(inset);
  return holes.reduce(joinHole, outer);
}

/** Every point of a traced ring is a right angle, and the region lies on the left as the image shows it. */
function inset(ring: Ring): Ring {
  return ring.map((value, at) => {
    const other = at ^ 1;
    const heading = Math.sign(ring[(other + 2) % ring.length] - ring.at(other - 2)!);
    return value + (at % 2 ? -INSET_PX : INSET_PX) * heading;
  });
}

/** Cuts leftwards from the hole's top row. Holes come from the top, so any that the cut meets is in the ring already. */
function joinHole(ring: Ring, hole: Ring): Ring {
  const y =
    Math.round(hole.reduce((top, value, at) => (at % 2 ? Math.min(top, value) : top), Infinity)) + 0.5;
  const [from] = crossings(hole, y).sort((a, b) => hole[a] - hole[b]);
  const [to] = crossings(ring, y)
    .filter((at) => ring[at] < hole[from])
    .sort((a, b) => ring[b] - ring[a]);
  const [inner, outer] = [hole[from], ring[to]].map((x) => [x, y]);
  const round = hole.slice(from + 2).concat(hole.slice(0, from + 2));
  return ring.slice(0, to + 2).concat(outer, inner, round, inner, outer, ring.slice(to + 2));
}

/** Where the sides that cross a height begin. */
function crossings(ring: Ring, y: number): number[] {
  const starts: number[] = [];
  for (let at = 0; at < ring.length; at += 2) {
    if (ring[at + 1] < y !== ring[(at + 3) % ring.length] < y) starts.push(at);
  }
  return starts;
}
