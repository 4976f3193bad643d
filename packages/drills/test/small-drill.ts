import { join } from "node:path";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { smallMachine } from "../../synth-data/test/builds.ts";
import { readDrill } from "../src/index.ts";

export const LIFTS = { faults: [{ kind: "warp", part: 1, umPerLayer: 25 }] };
export const NICKS = { faults: [{ kind: "streak", widthMm: 2 }] };
export const SOUND = { faults: [] };

/** A file of three blocks on a small bed, of whose 70 layers 20 are watched. */
export function smallDrillFile(fields) {
  const parts = [16, 40, 64].map((y, at) => ({ shape: "box", sizeMm: [20, 14, 4.2], at: [20 + 15 * at, y] }));
  const drill = { title: "Small", machine: smallMachine(), layerUm: 60, parts, layers: [21, 40], ...fields };
  return join(scratchFolder({ "small.json": JSON.stringify(drill) }), "small.json");
}

export const smallDrill = (fields) => readDrill(smallDrillFile(fields));
