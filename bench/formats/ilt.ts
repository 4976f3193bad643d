import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { ilt as iltOf, sidesOf } from "../../packages/scene/test/geometry/writers.ts";
import { elapsedMs } from "../row.ts";
import type { BenchedFormat } from "./format.ts";

const [PARTS, LAYERS, SIDES, FILL_LINES] = [2, 500, 120, 160];
/** In hundredths of a millimetre, as all lengths here. */
const RADIUS = 800;

export const ilt: BenchedFormat = {
  name: "ilt",
  extension: "ilt",
  usual: `an ILT job of ${PARTS} parts in ${LAYERS} layers, with contours and fill`,
  write(times) {
    const heights = Array.from({ length: LAYERS }, (_, at) => 4 * (at + 1));
    const files: Parameters<typeof iltOf>[0] = {};
    for (let part = 0; part < PARTS * times; part++) {
      const [x, y] = [2000 * (part % 5), 2000 * Math.floor(part / 5)];
      const onCircle = (angle: number, side = 1): number[] =>
        [x + side * RADIUS * Math.cos(angle), y + RADIUS * Math.sin(angle)].map(Math.round);
      const outline = Array.from({ length: SIDES }, (_, at) => onCircle((2 * Math.PI * at) / SIDES));
      const fill = Array.from({ length: FILL_LINES }, (_, at) =>
        [-1, 1].flatMap((side) => onCircle(Math.asin((2 * at + 1) / FILL_LINES - 1), side)),
      );
      files[`part${part}_s1_vk`] = [heights, sidesOf(outline.flat())];
      files[`part${part}_s1_vs`] = [heights, fill];
    }
    return iltOf(files);
  },
  // No free program reads ILT.
  peer: "only unpacking it and parsing its numbers",
  peerMs: (path) =>
    elapsedMs(() =>
      Object.values(unzipSync(readFileSync(path))).map((file) =>
        Buffer.from(file)
          .toString("latin1")
          .split("\n")
          .map((line) => line.split(",").map(Number)),
      ),
    ),
};
