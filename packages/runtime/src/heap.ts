import { setFlagsFromString } from "node:v8";

/** How far the heap may grow between full collections. */
const ROOM = { leastPercent: 20, mostPercent: 300, pixelsPerPercent: 1000 };

/**
 * Each frame leaves megabytes of dead buffers, which V8 counts against the heap. It would then collect everything
 * every layer or two, at more than the cost of drawing them. Small frames get little room, which would only fill with
 * garbage as a long run goes on. This changes the whole process, so the library leaves it to whoever owns that.
 */
export function tuneHeapForFrames(pixelsPerFrame = Infinity): void {
  const wanted = Math.round(pixelsPerFrame / ROOM.pixelsPerPercent);
  const percent = Math.max(ROOM.leastPercent, Math.min(ROOM.mostPercent, wanted));
  setFlagsFromString(`--heap-growing-percent=${percent}`);
  // This keeps the young generation small too, where the dead buffers of many quick layers would wait.
  setFlagsFromString(wanted < ROOM.leastPercent ? "--optimize-for-size" : "--no-optimize-for-size");
}
