import type { Verdict } from "@bedtwin/scene";
import { actionFor, type MappedMachine, type Signal } from "./machine.ts";
import { listOf, type NodeMap } from "./node-map.ts";

interface Standing {
  /** The machine is still at the verdict's moment. */
  isPresent: boolean;
  isPaused: boolean;
}

/**
 * One verdict on its way to a machine, step by step. It continues after a lost connection, and repeats no step that was
 * taken.
 */
export class VerdictDelivery {
  readonly verdict: Verdict;
  readonly #steps: [Signal, number][];
  #isRefused = false;

  /** A machine that does not wait has covered the layer by the time a late recoat would come, so that is an alarm. */
  constructor(map: NodeMap, verdict: Verdict, isLate: boolean) {
    const action = isLate && verdict.action === "recoat" ? "alarm" : actionFor(map, verdict.action);
    const signals: Signal[] = action === "continue" ? ["done"] : [action, "done"];
    this.verdict = { ...verdict, action };
    this.#steps = signals.flatMap((signal) =>
      listOf(map.verdict[signal]).map((_, at): [Signal, number] => [signal, at]),
    );
  }

  /**
   * Returns whether nothing is left to send. The machine is never released by `done` while it refuses the action,
   * nor recoated or released at another moment than the verdict's.
   */
  async send(
    machine: MappedMachine,
    { isPresent, isPaused }: Standing,
    onNote?: (note: string) => void,
  ): Promise<boolean> {
    for (; this.#steps.length > 0; this.#steps.shift()) {
      const [signal, step] = this.#steps[0];
      if (!isPresent && (signal === "recoat" || signal === "done")) continue;
      if (isPaused && signal === "pause") continue;
      const refusal = await machine.take(signal, step, this.verdict);
      if (!refusal) continue;
      if (!this.#isRefused)
        onNote?.(`The machine answered ${refusal} to verdict.${signal} in layer ${this.verdict.layer}.`);
      this.#isRefused = true;
      // Once the machine has moved on, only a pause is still retried.
      return !isPresent && signal !== "pause";
    }
    return true;
  }
}
