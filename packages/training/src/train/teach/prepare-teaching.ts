import type { Segmenter } from "@bedtwin/monitor";
import { plural, sumBy } from "@bedtwin/scene";
import type { RealFrame, RealFrames, RealSource } from "../../real/real-frames.ts";
import type { TrainingFrame } from "../samples/training-frames.ts";
import { drawnFrames, realTiles } from "./drawn-frames.ts";
import { fitCamera, type RealCamera } from "./real-cameras.ts";

/** The last of a folder's healthy frames are kept from training, since neighbouring layers differ little. */
const HEALTHY_HELD_OUT = 0.3;

/** Labelled frames are few and each took work, so only one in this many is. */
const LABELLED_HELD_OUT = 4;

/** Each step takes a few crops of the user's frames, so one short build drawn on them serves this many steps. */
const STEPS_A_BUILD = 3;
const MOST_BUILDS = 400;

/** Beside each drawn build, so many tiles are learnt just as they are. */
const REAL_TILES = { healthy: 3, labelled: 6, reviewed: 6 };

/** Frames of one source that are scored and not learnt from. */
export interface HeldOutFrames {
  path: string;
  sets: RealFrames[];
  /** Those of them that have the view of some taught frames, ready to have defects drawn on them. */
  cameras: RealCamera[];
}

export interface Teaching {
  /** Labelled tiles of the user's frames, as they are and with parts and defects drawn on them. */
  tiles: TrainingFrame[];
  heldOut: HeldOutFrames[];
}

interface TeachingOptions {
  /** The model that training starts from. */
  model: Segmenter;
  leastPx: number;
  seed: number;
  steps: number;
  note(text: string): void;
}

/** Without sources to test on, some frames of each taught source are kept back. */
export async function prepareTeaching(
  taught: readonly RealSource[],
  tested: readonly RealSource[] | undefined,
  { model, leastPx, seed, steps, note }: TeachingOptions,
): Promise<Teaching> {
  const heldOut = (tested ?? []).map(({ path, sets }): HeldOutFrames => ({ path, sets, cameras: [] }));
  const cameras: { camera: RealCamera; kind: RealSource["kind"] }[] = [];
  for (const source of taught) {
    const { path, kind, sets } = source;
    const held = new Set(framesToHoldOut(source, tested === undefined));
    const only = (isHeld: boolean, set: RealFrames): RealFrames => ({
      ...set,
      frames: set.frames.filter((frame) => held.has(frame) === isHeld),
    });
    const learnt = sumBy(sets, ({ frames }) => frames.length) - held.size;
    note(
      `${path}: learning from ${plural(learnt, `${kind} frame`)}${held.size > 0 ? `, and keeping ${held.size} to test` : ""}.`,
    );
    if (held.size > 0) heldOut.push({ path, sets: sets.map((set) => only(true, set)), cameras: [] });
    else if (!tested)
      note(`${path} has too few frames to keep any back. Give more, or --test, to see what was gained.`);

    for (const set of sets.map((each) => only(false, each)).filter(({ frames }) => frames.length > 0)) {
      const cameraOf = await fitCamera(set, model, leastPx);
      cameras.push({ camera: await cameraOf(set.frames), kind });
      for (const test of heldOut.filter((each) => each.cameras.every(({ phase }) => phase !== set.phase))) {
        const alike = test.sets.find((other) => other.frames.length > 0 && isSameView(other, set));
        if (alike) test.cameras.push(await cameraOf(alike.frames));
      }
    }
  }
  const allBeds = sumBy(cameras, ({ camera }) => camera.beds.length);
  const tiles = cameras.flatMap(({ camera, kind }, at) => {
    const length = Math.ceil((Math.min(MOST_BUILDS, steps / STEPS_A_BUILD) * camera.beds.length) / allBeds);
    return Array.from({ length }, (_, build) => [
      ...realTiles(camera, seed, at * MOST_BUILDS + build, REAL_TILES[kind]),
      ...drawnFrames(camera, seed, at * MOST_BUILDS + build),
    ]).flat();
  });
  return { tiles, heldOut };
}

/** A split that the source states is always kept to, unless it leaves nothing to learn from. */
function framesToHoldOut({ kind, sets }: RealSource, mayChoose: boolean): RealFrame[] {
  const all = sets.flatMap(({ frames }) => frames);
  const stated = all.filter(({ isForTesting }) => isForTesting);
  if (stated.length > 0 && stated.length < all.length) return stated;
  if (!mayChoose) return [];
  if (kind !== "healthy") return all.filter((_, at) => (at + 1) % LABELLED_HELD_OUT === 0);
  return sets.flatMap(({ frames }) =>
    frames.slice(Math.max(1, Math.floor(frames.length * (1 - HEALTHY_HELD_OUT)))),
  );
}

function isSameView(a: RealFrames, b: RealFrames): boolean {
  const viewOf = ({ phase, grid, recoatDirection }: RealFrames): string =>
    [phase, grid.width, grid.height, grid.mmPerPx, recoatDirection.at(-1)].join();
  return viewOf(a) === viewOf(b);
}
