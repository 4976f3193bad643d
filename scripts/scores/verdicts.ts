import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { inspectFolder, type Segmenter } from "@bedtwin/monitor";
import sharp, { type Sharp } from "sharp";
import { EOS_BUILDS, labelledFrames, type MachineName, MACHINES, numberOf, PITS } from "./labels.ts";
import { type Score, share } from "./score.ts";

const TARGETS = { machine: 0.7, all: 0.9, pausedByLayer: 34, incidents: 15 };

/** A model that was chosen on some frames can be right on them by luck, which a mirror or another scale undoes. */
const COPIES: ((frame: Sharp, widthPx: number) => Sharp)[] = [
  (frame) => frame.flop(),
  (frame, widthPx) => frame.flip().resize(Math.round(0.9 * widthPx)),
];

interface Result {
  machine: MachineName;
  isFaulty: boolean;
  isRight: boolean;
}

/**
 * Inspects each labelled frame alone, and then its copies. A faulty one is caught if the monitor judges it and asks for
 * anything but `continue`, and a sound one is left alone if it judges it and does not.
 */
export async function scoreVerdicts(
  real: string,
  machines: MachineName[],
  model: Segmenter,
): Promise<Score[]> {
  const [originals, copies]: Result[][] = [[], []];
  const folder = await mkdtemp(join(tmpdir(), "bedtwin-copies-"));
  for (const machine of machines) {
    for (const { path, phase, isFaulty } of await labelledFrames(real, machine)) {
      const judge = async (file: string): Promise<Result & { reason: string }> => {
        const [{ judged, action, reason }] = (
          await inspectFolder(file, { ...MACHINES[machine], phase, model })
        ).frames;
        return { machine, isFaulty, reason, isRight: judged && (action !== "continue") === isFaulty };
      };
      const result = await judge(path);
      if (!result.isRight)
        console.error(`${isFaulty ? "Missed" : "Flagged"} ${relative(real, path)}: ${result.reason}`);
      originals.push(result);
      const { width } = await sharp(path).metadata();
      for (const copyOf of COPIES) {
        const file = join(folder, `${copies.length}.png`);
        await copyOf(sharp(path).greyscale(), width).png({ compressionLevel: 0 }).toFile(file);
        copies.push(await judge(file));
        await rm(file);
      }
    }
  }
  await rm(folder, { recursive: true });
  const groups = [
    ...machines.map((set) => ({
      set,
      results: originals.filter(({ machine }) => machine === set),
      target: TARGETS.machine,
    })),
    { set: "all", results: originals, target: TARGETS.all },
    { set: "mirrored copies", results: copies, target: TARGETS.all },
  ];
  return [true, false].flatMap((faulty) =>
    groups.flatMap(({ set, results, target }) => {
      const passed = results.filter(({ isFaulty }) => isFaulty === faulty).map(({ isRight }) => isRight);
      const measure = faulty ? "Faulty frames caught" : "Sound frames left alone";
      return passed.length === 0 ? [] : share(measure, set, passed, target);
    }),
  );
}

/** A frame counts as caught for any finding, even a false one. A pit counts here only if it is called a short feed. */
export async function scorePits(real: string, model: Segmenter): Promise<Score[]> {
  const scores: Score[] = [];
  for (const [machine, folder] of PITS) {
    const named: boolean[] = [];
    for (const { path, phase, isFaulty } of await labelledFrames(real, machine)) {
      if (!isFaulty || !path.startsWith(join(real, machine, folder))) continue;
      const { frames } = await inspectFolder(path, { ...MACHINES[machine], phase, model });
      named.push(frames[0].defects.some(({ kind }) => kind === "short-feed"));
    }
    scores.push(share("Pits called short feed", machine, named, TARGETS.machine));
  }
  return scores;
}

/** Whole builds, in order: the one that tears its blade, and the healthy ones. */
export async function scoreBuilds(real: string, model: Segmenter): Promise<Score[]> {
  const inspect = (machine: MachineName, folder: string): ReturnType<typeof inspectFolder> =>
    inspectFolder(join(real, machine, folder), {
      ...MACHINES[machine],
      phase: machine === "pblm" ? "recoat" : "exposure",
      model,
    });
  const { frames, incidents } = await inspect("pblm", "deformation-with-scratch");
  const pausedAt = Math.min(...frames.filter(({ action }) => action === "pause").map(numberOf));
  const healthy = [await inspect("pblm", "no-defect")];
  for (const build of EOS_BUILDS) healthy.push(await inspect("eos-m290", `${build}/frames`));
  const layers = healthy.flatMap((build) => build.frames);
  const set = "pblm, the tearing build";
  return [
    { measure: "Paused at layer", set, value: pausedAt, target: TARGETS.pausedByLayer, lessIsBetter: true },
    { measure: "Incidents", set, value: incidents.length, target: TARGETS.incidents, lessIsBetter: true },
    share(
      "Layers without a pause",
      "three healthy builds",
      layers.map(({ action }) => action !== "pause"),
      1,
    ),
    share(
      "Layers without an alarm",
      "three healthy builds",
      layers.map(({ action }) => action === "continue"),
      TARGETS.all,
    ),
  ];
}
