import { join, relative } from "node:path";
import { inspectFolder, type Segmenter } from "@bedtwin/monitor";
import { EOS_BUILDS, labelledFrames, type MachineName, MACHINES, numberOf } from "./labels.ts";
import { type Score, share } from "./score.ts";

const TARGETS = { machine: 0.7, all: 0.9, pausedByLayer: 34, incidents: 15 };

/**
 * Inspects each labelled frame alone. A faulty one is caught if the monitor judges it and asks for anything but
 * `continue`, and a sound one is left alone if it judges it and does not.
 */
export async function scoreVerdicts(
  real: string,
  machines: MachineName[],
  model: Segmenter,
): Promise<Score[]> {
  const results: { machine: MachineName; isFaulty: boolean; isRight: boolean }[] = [];
  for (const machine of machines) {
    for (const { path, phase, isFaulty } of await labelledFrames(real, machine)) {
      const [{ judged, action, reason }] = (await inspectFolder(path, { ...MACHINES[machine], phase, model }))
        .frames;
      const isRight = judged && (action !== "continue") === isFaulty;
      if (!isRight) console.error(`${isFaulty ? "Missed" : "Flagged"} ${relative(real, path)}: ${reason}`);
      results.push({ machine, isFaulty, isRight });
    }
  }
  const groups = [
    ...machines.map((machine) => ({ set: machine, members: [machine], target: TARGETS.machine })),
    { set: "all", members: machines, target: TARGETS.all },
  ];
  return [true, false].flatMap((faulty) =>
    groups.flatMap(({ set, members, target }) => {
      const own = results.filter(({ machine, isFaulty }) => isFaulty === faulty && members.includes(machine));
      const measure = faulty ? "Faulty frames caught" : "Sound frames left alone";
      return own.length === 0
        ? []
        : share(
            measure,
            set,
            own.map(({ isRight }) => isRight),
            target,
          );
    }),
  );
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
