import { DEFECT_KINDS, type DefectKind } from "@bedtwin/scene";
import { fitPod, type PodFit, type PodRefusal, type Trial } from "../pod/index.ts";
import { type BuildResult, withKind } from "./result.ts";
import { TIMELY_LAYERS } from "./trial/faults.ts";

/** The probability of detection against size, for one kind of fault on one machine. Sizes are in millimetres. */
export interface PodCurve {
  kind: DefectKind;
  machine: string;
  trials: Trial[];
  pod: PodFit | PodRefusal;
}

/** Each fault is one trial, however faint, and a hit if it was found within two layers of its start. */
export function podCurvesOf(builds: readonly BuildResult[]): PodCurve[] {
  const undisturbed = builds.filter(({ isUndisturbed }) => isUndisturbed);
  const machines = [...new Set(undisturbed.map(({ setting }) => setting.machine))];
  return DEFECT_KINDS.flatMap((kind) =>
    machines.flatMap((machine) => {
      const trials = withKind(undisturbed, kind)
        .flatMap(({ setting, faults }) => (setting.machine === machine ? faults : []))
        .map(({ sizeMm, firstLayer, caughtLayer }) => ({
          size: Number(sizeMm.toPrecision(4)),
          hit: (caughtLayer ?? Infinity) <= firstLayer + TIMELY_LAYERS,
        }));
      return trials.length > 0 ? { kind, machine, trials, pod: fitPod(trials, { scale: "log" }) } : [];
    }),
  );
}

/** The size from which 90% are found, with 95% confidence: by the fit, or where none is possible, by a run of hits. */
export function a9095Of({ pod }: PodCurve): number | null {
  return pod.fitted ? pod.a9095 : (pod.demonstrated?.size ?? null);
}
