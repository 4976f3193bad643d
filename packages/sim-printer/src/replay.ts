import {
  type Intervention,
  isSameMoment,
  lookSchema,
  type Moment,
  NOTHING,
  type Outcome,
  type Phase,
  PHASES,
  type RecordedFrame,
  type Recording,
  type Spans,
} from "@bedtwin/scene";
import type { JobInfo, ChamberProcess } from "./layer-cycle.ts";

/** A recorded build in a simulation's place. It takes an operator's orders, but its frames are what they were. */
export class Replay implements ChamberProcess {
  readonly plan: JobInfo;
  readonly recordedPhases: readonly Phase[];
  readonly excluded = new Set<number>();
  readonly settings = { dose: 1, exposure: 1 };
  surface: Moment = { layer: 0, phase: "exposure", attempt: 1 };
  outcome: Outcome | undefined;
  layersBuilt = 0;
  readonly #recording: Recording;
  /** The frames of the present moment, as indexes. */
  #shown = { first: 0, end: 0 };

  constructor(recording: Recording) {
    const { name, grid, layerUm, parts, frames, calibration, recoatDirection } = recording;
    const layerCount = frames.at(-1)!.layer;
    const machine: JobInfo["machine"] = {
      name: "replay",
      bedMm: [grid.width * grid.mmPerPx, grid.height * grid.mmPerPx, (layerCount * layerUm) / 1000],
      recoater: { direction: recoatDirection },
      camera: calibration,
      look: lookSchema.parse({}),
    };
    this.plan = { name, grid, layerUm, firstLayer: frames[0].layer, layerCount, parts, machine, notes: [] };
    this.recordedPhases = PHASES.filter((phase) => frames.some((frame) => frame.phase === phase));
    this.#recording = recording;
  }

  /** Whether the real machine spread this layer once more. */
  get isRecoatScripted(): boolean {
    const next = this.#next;
    return !this.outcome && next?.phase === "recoat" && next.layer === this.surface.layer;
  }

  /** Layers of which there is no frame are passed over. */
  recoat(): void {
    const { layer, attempt } = this.#next!;
    this.#goTo({ layer, phase: "recoat", attempt });
  }

  expose(): void {
    const { layer } = this.surface;
    const { attempt } = this.#next?.layer === layer ? this.#next : this.surface;
    this.#goTo({ layer, phase: "exposure", attempt });
    this.layersBuilt = layer;
    if (!this.#next) this.outcome = "completed";
  }

  act(order: Intervention | { action: "resume" }): void {
    if (order.action === "abort") this.outcome ??= "stopped";
    if (order.action === "exclude-part") this.excluded.add(order.part);
    if (order.action === "set-dose") this.settings.dose = order.dose;
    if (order.action === "set-exposure") this.settings.exposure = order.exposure;
  }

  followScript(): [] {
    return [];
  }

  /** An excluded part stays in it, since it is still in the frames. */
  reference(layer: number): Spans {
    return this.#recording.references.get(layer) ?? NOTHING;
  }

  photograph(): RecordedFrame[] {
    return this.#recording.frames.slice(this.#shown.first, this.#shown.end);
  }

  get #next(): RecordedFrame | undefined {
    return this.#recording.frames[this.#shown.end];
  }

  #goTo(moment: Moment): void {
    this.surface = moment;
    this.#shown.first = this.#shown.end;
    while (this.#next && isSameMoment(this.#next, moment)) this.#shown.end++;
  }
}
