import { compareMoments, type Moment, type Phase } from "@bedtwin/scene";
import { momentsBetween } from "../missing-frames.ts";
import type { MachineState } from "./machine.ts";

/** Turns one build's layer counter and phase code into the moments whose pictures are due. */
export class DueFrames {
  readonly job: string;
  /** Oldest first, each with the time at which it was announced. */
  readonly due: (Moment & { sinceMs: number })[] = [];
  /** The last that was announced. */
  latest: Moment;
  readonly #phases: Phase[];
  /** Whether the machine has shown anything else since it announced the latest moment. */
  #hasLeft = false;

  constructor(job: string, phases: Phase[], first: Moment) {
    this.job = job;
    this.#phases = phases;
    this.latest = first;
    this.#add([first]);
  }

  /** Counters are believed only while a picture is ready: a PLC that restarts shows zeros for a while. */
  isAnotherBuild({ job, layer, phase }: MachineState): boolean {
    return phase !== undefined && layer > 0 && (job !== this.job || layer < this.latest.layer);
  }

  /** Whether the machine still stands at this moment. */
  isPresent(moment: Moment): boolean {
    return !this.#hasLeft && compareMoments(moment, this.latest) === 0;
  }

  heard({ layer, phase }: Pick<MachineState, "layer" | "phase">): void {
    const latest = this.latest;
    const isSameLayer = layer === latest.layer;
    // A recoat that comes round again is a further stroke.
    const isAgain = isSameLayer && phase === "recoat" && this.#hasLeft;
    const moment = phase && { layer, phase, attempt: isSameLayer ? latest.attempt + Number(isAgain) : 1 };
    const order = moment ? compareMoments(moment, latest) : -1;
    this.#hasLeft = order < 0;
    if (!moment || order <= 0) return;
    this.#add([...momentsBetween(latest, moment, this.#phases), moment]);
    this.latest = moment;
  }

  /** The build has ended, and all moments up to this layer's last have gone by. */
  close(layer = this.latest.layer): void {
    const last = { layer, phase: this.#phases.at(-1)!, attempt: 1 };
    if (compareMoments(last, this.latest) > 0) this.heard(last);
    this.#hasLeft = true;
  }

  #add(moments: Moment[]): void {
    this.due.push(...moments.map((moment) => ({ ...moment, sinceMs: performance.now() })));
  }
}
