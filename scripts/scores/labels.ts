import { readdir } from "node:fs/promises";
import { join, parse } from "node:path";
import { listLayerImages, type Phase } from "@bedtwin/scene";

/** What `inspect` is told of each machine. Where a set does not state its bed's size, it is a guess from its parts. */
export const MACHINES = {
  "eos-m290": { bedMm: 250, recoatAxis: "x" },
  pblm: { bedMm: 250, recoatAxis: "y" },
  polito: { bedMm: 250, recoatAxis: "x" },
  "ornl-eos": { bedMm: 250, recoatAxis: "x" },
  "slm-cnn": { bedMm: 125, recoatAxis: "y" },
  addup: { bedMm: 350, recoatAxis: "x" },
  ncku: { bedMm: 250, recoatAxis: "x" },
  ornl: { bedMm: 245, recoatAxis: "x" },
  hust: { bedMm: 100, recoatAxis: "x" },
} as const;
export type MachineName = keyof typeof MACHINES;

/** Model-labelled frames, by the number in their names. The rest are evenly covered. */
export const ORNL_LABELS = { "short-feed": [4, 10, 15, 21], debris: [13], streak: [33] };

/**
 * Model-labelled from each frame's brightness summed along the stroke: the tearing build is clean up to the first of
 * these frames, and shows a streak over the whole bed from the second.
 */
export const TEARING = { lastClean: 8, firstStreak: 44 };

/** The folders in which every faulty frame shows the pit of a lasting short feed. */
export const PITS = ["pblm/powder-uneven", "ornl-eos", "slm-cnn", "addup"];

/** What the set's authors call each kind. */
export const POLITO_LABELS = { streak: "Horizontal", hopping: "Vertical" };

export interface LabelledFrame {
  path: string;
  phase: Phase;
  isFaulty: boolean;
  /** The same layer after its recoat, where a frame after exposure has that. */
  before?: string;
}

/** Says whether a frame is faulty, or leaves it out. */
type Labeller = (frame: { file: string }, index: number) => boolean | undefined;

/** A machine's frames that are plainly faulty or plainly sound. Of a long build only a few count, as they differ little. */
export async function labelledFrames(real: string, machine: MachineName): Promise<LabelledFrame[]> {
  const list = async (folder: string, phase: Phase, label: Labeller): Promise<LabelledFrame[]> =>
    (await listLayerImages(join(real, machine, folder))).flatMap((frame, index) => {
      const isFaulty = label(frame, index);
      const before =
        folder === "after-exposure" ? join(real, machine, "after-recoat", frame.file) : undefined;
      return isFaulty === undefined ? [] : { path: frame.path, phase, isFaulty, before };
    });
  const all = async (...lists: Promise<LabelledFrame[]>[]): Promise<LabelledFrame[]> =>
    (await Promise.all(lists)).flat();
  const numbered =
    (faulty: number[], sound: number[]): Labeller =>
    (frame) =>
      faulty.includes(numberOf(frame)) || (sound.includes(numberOf(frame)) ? false : undefined);
  const bothPhases = (label: Labeller): Promise<LabelledFrame[]> =>
    all(list("after-recoat", "recoat", label), list("after-exposure", "exposure", label));
  switch (machine) {
    case "eos-m290":
      return all(
        ...EOS_BUILDS.map((build) =>
          list(`${build}/frames`, "exposure", (_, at) => (at % 6 ? undefined : false)),
        ),
      );
    case "pblm":
      return all(
        list("no-defect", "recoat", () => false),
        list(
          "deformation-with-scratch",
          "recoat",
          numbered([33, 36, 40, 50, 80, 120, 160, 200], [TEARING.lastClean]),
        ),
        list("powder-uneven", "recoat", (frame) => numberOf(frame) >= 60 || undefined),
        list("plate-showing", "recoat", (_, at) => at % 2 === 0 || undefined),
      );
    case "polito": {
      const masks = await readdir(join(real, machine, "masks"));
      const has = (file: string, labels: string[]): boolean =>
        labels.some((label) => masksOf(masks, file, label).length > 0);
      const faulty =
        (isExposed: boolean): Labeller =>
        ({ file }) =>
          (has(file, ["Hole", ...Object.values(POLITO_LABELS)]) &&
            has(file, ["Component", "Incandescence"]) === isExposed) ||
          undefined;
      return all(
        list("no-defects", "recoat", () => false),
        list("defects", "recoat", faulty(false)),
        list("defects", "exposure", faulty(true)),
      );
    }
    case "ornl-eos":
      return bothPhases(numbered([2, 4, 6], [0, 8, 10, 12]));
    case "ornl":
      return all(
        list("after-recoat", "recoat", numbered(Object.values(ORNL_LABELS).flat(), [7, 17, 216])),
        list("after-exposure", "exposure", numbered([], [7, 17, 216])),
      );
    case "slm-cnn":
      return list(".", "exposure", numbered([4], [9]));
    default:
      return list(".", "exposure", () => machine === "addup");
  }
}

export const EOS_BUILDS = ["20210706", "20211026"];

export function numberOf({ file }: { file: string }): number {
  return Number(/\d+/.exec(file)![0]);
}

export function masksOf(masks: readonly string[], file: string, label: string): string[] {
  return masks.filter((mask) => mask.startsWith(`${parse(file).name}_${label}_`));
}
