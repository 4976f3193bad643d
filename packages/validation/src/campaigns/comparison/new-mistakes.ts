// What one monitor got wrong in a build, and another got right.
import { shareOn } from "../../score/finding.ts";
import { type Assessment, MISJUDGEMENTS } from "../assess-build.ts";
import { type Mistake, mistakeOfFault, mistakeOfRun } from "../mistakes.ts";
import { visibleFaults } from "../trial/faults.ts";

/** A fault that the other monitor's pause prevented is not among them, since it never had to find it. */
export function newlyMissed(build: Assessment, other: Assessment): Mistake[] {
  const found = other.faults.filter(({ caughtLayer }) => caughtLayer !== null);
  return visibleFaults(build)
    .filter(({ caughtLayer }) => caughtLayer === null)
    .filter((fault) =>
      found.some(
        ({ kind, firstLayer, box }) =>
          kind === fault.kind && firstLayer === fault.firstLayer && shareOn(box, fault.box) > 0,
      ),
    )
    .map(mistakeOfFault);
}

/** One for each run of layers in which the other monitor was not as gravely wrong about that kind throughout. */
export function newFalseAlarms(build: Assessment, other: Assessment): Mistake[] {
  return build.misjudged
    .filter(({ type }) => type !== "false-finding")
    .filter(
      (run) =>
        !other.misjudged.some(
          ({ type, finding, layer, lastLayer }) =>
            finding?.kind === run.finding?.kind &&
            MISJUDGEMENTS.indexOf(type) <= MISJUDGEMENTS.indexOf(run.type) &&
            layer <= run.layer &&
            run.lastLayer <= lastLayer,
        ),
    )
    .map(mistakeOfRun);
}
