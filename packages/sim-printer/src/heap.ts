import { setFlagsFromString } from "node:v8";

/**
 * Serving a frame leaves megabytes of dead buffers, which V8 counts against a heap that the address space
 * has nearly filled. It would then collect everything on most layers, at more than the cost of drawing them.
 * This changes the whole process, so call it only in one that is there to be a printer.
 */
export function leaveRoomForFrames(): void {
  setFlagsFromString("--heap-growing-percent=300");
}
