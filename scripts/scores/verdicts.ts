import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join, relative } from "node:path";
import { inspectFolder, type Segmenter } from "@bedtwin/monitor";
import type { Phase } from "@bedtwin/scene";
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
  reason: string;
  isShortFeed: boolean;
}

/**
 * Inspects each labelled frame alone, then its copies, and then beside the frame before if the set has that. A faulty one
 * is caught if the monitor judges it and asks for anything but `continue`, and a sound one is left alone if it judges it and
 * does not. Any finding catches a frame, even a false one, so pits are also scored by whether they are called a short feed.
 */
export async function scoreVerdicts(
  real: string,
  machines: MachineName[],
  model: Segmenter,
): Promise<Score[]> {
  const [originals, copies, paired, pits]: Result[][] = [[], [], [], []];
  const folder = await mkdtemp(join(tmpdir(), "bedtwin-copies-"));
  try {
    for (const machine of machines) {
      for (const { path, phase, isFaulty, before } of await labelledFrames(real, machine)) {
        const judge = async (source: string, options: { phase?: Phase } = { phase }): Promise<Result> => {
          const { frames } = await inspectFolder(source, { ...MACHINES[machine], ...options, model });
          const { judged, action, reason, defects } = frames.at(-1)!;
          const isShortFeed = defects.some(({ kind }) => kind === "short-feed");
          return {
            machine,
            isFaulty,
            reason,
            isShortFeed,
            isRight: judged && (action !== "continue") === isFaulty,
          };
        };
        const logIfWrong = (result: Result, how = ""): Result => {
          const what = `${isFaulty ? "Missed" : "Flagged"} ${relative(real, path)}${how}`;
          if (!result.isRight) console.error(`${what}: ${result.reason}`);
          return result;
        };
        const result = logIfWrong(await judge(path));
        originals.push(result);
        if (isFaulty && PITS.some((each) => path.startsWith(join(real, each)))) pits.push(result);
        const { width } = await sharp(path).metadata();
        for (const copyOf of COPIES) {
          const file = join(folder, `${copies.length}.png`);
          await copyOf(sharp(path).greyscale(), width).png({ compressionLevel: 0 }).toFile(file);
          copies.push(await judge(file));
          await rm(file);
        }
        if (!before) continue;
        const layer = await mkdtemp(join(folder, "layer-"));
        await copyFile(before, join(layer, `1-recoat${extname(before)}`));
        await copyFile(path, join(layer, `1-exposure${extname(path)}`));
        // A stated phase would leave out the frame after the recoat.
        paired.push(logIfWrong(await judge(layer, {}), ", with the frame before"));
      }
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  const ofEachMachine = (all: Result[]): { set: string; results: Result[]; target: number }[] =>
    machines.map((set) => ({
      set,
      results: all.filter(({ machine }) => machine === set),
      target: TARGETS.machine,
    }));
  const groups = [
    ...ofEachMachine(originals),
    { set: "all", results: originals, target: TARGETS.all },
    { set: "mirrored copies", results: copies, target: TARGETS.all },
    { set: "with the frame before", results: paired, target: TARGETS.all },
  ];
  return [
    ...[true, false].flatMap((faulty) =>
      groups.flatMap(({ set, results, target }) => {
        const passed = results.filter(({ isFaulty }) => isFaulty === faulty).map(({ isRight }) => isRight);
        const measure = faulty ? "Faulty frames caught" : "Sound frames left alone";
        return passed.length === 0 ? [] : share(measure, set, passed, target);
      }),
    ),
    ...ofEachMachine(pits).flatMap(({ set, results, target }) => {
      const named = results.map(({ isShortFeed }) => isShortFeed);
      return named.length === 0 ? [] : share("Pits called short feed", set, named, target);
    }),
  ];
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
