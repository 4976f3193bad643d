import {
  BEDTWIN_VERSION,
  BedtwinError,
  checkPartsExist,
  parseLeniently,
  type Frame,
  InputError,
  type Intervention,
  mapSpans,
  type Moment,
  type Outcome,
  type Plan,
  type Scenario,
  type ScriptedAction,
  type Spans,
  SUPPORT,
} from "@bedtwin/scene";
import type { Bed } from "./bed/bed.ts";
import type { PartFate } from "./bed/part.ts";
import { PixelArrayPool } from "./bed/pixel-array-pool.ts";
import type { PowderLedger } from "./bed/powder.ts";
import type { Labels, Surface } from "./bed/surface.ts";
import { BuildProcess } from "./build-process.ts";
import { type CameraCondition, soundCamera } from "./camera/condition.ts";
import type { FrameLabels, View } from "./camera/frame-labels.ts";
import { Photographer } from "./camera/photographer.ts";
import type { Fault } from "./faults/fault.ts";
import { createFaults, type FaultSpec, faultSchema } from "./faults/kinds.ts";
import { ActionScript } from "./action-script.ts";
import { type TruthEvent, TruthLog } from "./truth.ts";

/** One build, stepped phase by phase. It is a pure function of the scenario, its seed and the calls made to it. */
export class Simulation {
  /** With the faults that have been injected since. */
  scenario: Scenario<FaultSpec>;
  readonly plan: Plan;
  /** Set once the last layer is exposed, the recoater jams or the build is aborted. */
  outcome: Outcome | undefined;
  layersBuilt = 0;
  /** The machine's settings, which `act` changes. */
  readonly settings: { dose: number; exposure: number };

  readonly #bed: Bed;
  readonly #workings: BuildProcess;
  readonly #faults: Fault[];
  readonly #excluded = new Set<number>();
  readonly #truth = new TruthLog();
  readonly #script: ActionScript;
  #condition: CameraCondition;
  #photographer: Photographer | undefined;

  constructor(scenario: Scenario<FaultSpec>, plan: Plan, planes = new PixelArrayPool()) {
    this.scenario = scenario;
    this.plan = plan;
    this.settings = { dose: scenario.dose, exposure: 1 };
    this.#script = new ActionScript(scenario.actions);
    this.#condition = soundCamera(plan.machine);
    this.#workings = new BuildProcess(plan, scenario.seed, planes);
    this.#bed = this.#workings.bed;
    this.#faults = createFaults(scenario, plan, this.#workings.lanes);
  }

  /** The top of the bed. Its arrays are reused, so each step overwrites them. */
  get surface(): Surface {
    return this.#bed;
  }

  get excluded(): ReadonlySet<number> {
    return this.#excluded;
  }

  /** What the recoater's drive felt in its last stroke: 0 for powder alone, and 1 or more for a collision. */
  get bladeLoad(): number {
    return this.#workings.collisions.load;
  }

  get powder(): PowderLedger {
    return { ...this.#workings.spreader.ledger };
  }

  /** Lowers the plate and spreads the next layer; or, before this layer is exposed, spreads it again. */
  recoat(): void {
    this.#mustBeRunning();
    this.followScript();
    if (this.outcome) return;
    const bed = this.#bed;
    if (this.isRecoatScripted) this.#script.advance();
    if (bed.phase === "recoat") this.#script.record({ action: "recoat" }, bed);
    const [layer, attempt] = bed.phase === "exposure" ? [bed.layer + 1, 1] : [bed.layer, bed.attempt + 1];
    // The picture that a camera freezes on must not depend on whether anyone asked for it.
    if (!this.#condition.isFrozen && this.#conditionAt({ layer, attempt, phase: "recoat" }).isFrozen) {
      this.#camera.hold(this.#condition);
    }
    if (this.#workings.spread(layer, attempt, this.settings.dose, this.#activeFaults(layer)))
      this.outcome = "crashed";
    this.#endPhase();
  }

  /** Melts the layer, after any actions that the scenario scripts for it. */
  expose(): void {
    this.#mustBeRunning();
    const bed = this.#bed;
    if (bed.phase !== "recoat")
      throw new BedtwinError("not-recoated", "a layer must be recoated before it is exposed");
    for (this.followScript(); this.isRecoatScripted; this.followScript()) this.recoat();
    if (this.outcome) return;
    this.#workings.melt(this.plan.reference(bed.layer), this.#excluded, this.#activeFaults());
    this.#endPhase();
    this.layersBuilt = bed.layer;
    if (bed.layer === this.plan.layerCount) this.outcome = "completed";
  }

  /**
   * Takes the scripted actions whose moment has come, up to the next recoat, and returns them. Each step does so
   * itself, so only a caller that wants to hear of them need ask.
   */
  followScript(): ScriptedAction[] {
    const taken: ScriptedAction[] = [];
    for (let next; !this.outcome && (next = this.#script.due(this.#bed)) && next.action !== "recoat";) {
      this.#script.advance();
      this.act(next);
      taken.push(next);
    }
    return taken;
  }

  /** Whether the script wants this layer spread again before it is exposed. */
  get isRecoatScripted(): boolean {
    return !this.outcome && this.#script.due(this.#bed)?.action === "recoat";
  }

  /** To resume changes nothing on the bed, but a replay has to get past the same pauses. */
  act(intervention: Intervention | { action: "resume" }): void {
    switch (intervention.action) {
      case "set-dose":
        this.settings.dose = intervention.dose;
        break;
      case "set-exposure":
        this.settings.exposure = intervention.exposure;
        break;
      case "replace-blade":
        this.#workings.blade.nicks = [];
        break;
      case "exclude-part":
        if (!this.#workings.parts.has(intervention.part)) {
          throw new InputError("unknown-part", `this build has no part ${intervention.part}`);
        }
        this.#excluded.add(intervention.part);
        break;
      case "abort":
        this.outcome ??= "stopped";
    }
    this.#script.record(intervention, this.#bed);
  }

  /** Adds a fault that starts in the next layer and lasts so many, by default to the end. Returns it as scheduled. */
  inject(fault: object, layerCount?: number): FaultSpec {
    const first = this.#bed.layer + 1;
    if (this.outcome || first > this.plan.layerCount)
      throw new InputError("build-ended", "The build has no layer left for a fault to start in.");
    const timing = layerCount ? { layers: [first, first + layerCount - 1] } : { fromLayer: first };
    const spec = parseLeniently(faultSchema, { ...fault, ...timing });
    const scenario = { ...this.scenario, faults: [...this.scenario.faults, spec] };
    checkPartsExist(scenario, [...this.#workings.parts.keys()]);
    this.#faults.push(...createFaults(scenario, this.plan, this.#workings.lanes).slice(this.#faults.length));
    this.scenario = scenario;
    return spec;
  }

  /** A scenario that builds the same again by itself: with every fault injected and every action taken so far. */
  recording(): Scenario<FaultSpec> {
    const actions = [...this.#script.taken, ...this.#script.pending];
    return { ...this.scenario, version: BEDTWIN_VERSION, actions };
  }

  /** What a layer is to melt, without the parts that are excluded by now. */
  reference(layer: number): Spans {
    const spans = this.plan.reference(layer);
    if (this.#excluded.size === 0) return spans;
    return mapSpans(spans, (id) => (this.#excluded.has(id & ~SUPPORT) ? 0 : id));
  }

  /** What is on the bed now, whatever the camera makes of it. */
  labels(): Labels {
    return { melted: this.#bed.melted, marks: this.#bed.marks };
  }

  /** The camera's frames of the present moment. Stepping without them draws nothing. */
  photograph(): Frame[] {
    const { layer, marks } = this.#bed;
    const frames = this.draw();
    for (const mark of marks) {
      // Lift has no look of its own: it is seen only once it shows through the powder.
      if (mark.kind !== "warp")
        this.#truth.noteVisibility(mark, layer, () => this.#camera.isVisible(mark.spans, this.#condition));
    }
    for (const fault of this.#condition.faults) this.#truth.noteVisibility(fault, layer, () => true);
    return frames;
  }

  /** What each pixel of those frames shows. */
  frameLabels(view: View): FrameLabels {
    return this.#camera.labels(view, this.#condition);
  }

  truth(): TruthEvent[] {
    return structuredClone(this.#truth.events);
  }

  parts(): PartFate[] {
    return [...this.#workings.parts.values()].map((part) => part.fate(this.#excluded.has(part.id)));
  }

  protected draw(): Frame[] {
    return this.#camera.photograph(this.#condition);
  }

  get #camera(): Photographer {
    return (this.#photographer ??= new Photographer(this.#bed, this.plan, this.scenario.seed));
  }

  #conditionAt(moment: Moment): CameraCondition {
    const condition = soundCamera(this.plan.machine);
    for (const fault of this.#activeFaults(moment.layer)) fault.beforePhotograph?.(condition, moment);
    // To the sensor, a longer exposure is the same as brighter lamps.
    condition.lampPower = condition.lampPower.map((power) => power * this.settings.exposure);
    return condition;
  }

  #activeFaults(layer = this.#bed.layer): Fault[] {
    return this.#faults.filter(({ layers: [first, last] }) => first <= layer && layer <= last);
  }

  #endPhase(): void {
    for (const fault of this.#activeFaults()) fault.afterPhase?.(this.#bed);
    for (const mark of this.#bed.marks) this.#truth.record(this.#bed, mark);
    this.#condition = this.#conditionAt(this.#bed);
    for (const { spans, ...fault } of this.#condition.faults) {
      const wholeBed = (): Spans => this.#workings.lanes.spans([0, this.#workings.lanes.count], () => 0);
      this.#truth.record(this.#bed, { ...fault, spans: spans ?? wholeBed() });
    }
  }

  #mustBeRunning(): void {
    if (this.outcome) throw new BedtwinError("build-ended", `the build has already ended as ${this.outcome}`);
  }
}
