import { type DefectKind, type Frame, type Machine, NOTHING, type Plan, type Spans } from "@bedtwin/scene";
import type { Bed } from "../bed/bed.ts";
import { whereBetween } from "../bed/masks.ts";
import type { Mark } from "../bed/surface.ts";
import { Camera } from "./camera.ts";
import type { CameraCondition } from "./condition.ts";
import { type FrameLabels, labelsIn, type Subject, type View } from "./frame-labels.ts";
import { hiddenBy } from "./recoater.ts";
import { hasStains } from "./soot-shadows.ts";

/** Metal that lies deeper than this many layers, as that of an excluded part does, no longer shows. */
const GHOST_LAYERS = 4;

/** Takes a build's frames and labels them, so that both show the same thing even when the camera freezes. */
export class Photographer {
  readonly #bed: Bed;
  readonly #camera: Camera;
  readonly #machine: Machine;
  readonly #plan: Plan;
  /** The last picture before the camera froze. */
  #held: { frames: Frame[]; subject: Subject } | undefined;
  /** The condition in which the camera last worked. Each moment has its own, so this also tells when that was. */
  #lastUsed: CameraCondition | undefined;

  constructor(bed: Bed, plan: Plan, seed: number) {
    const { machine, backgrounds } = plan;
    this.#plan = plan;
    this.#bed = bed;
    this.#camera = new Camera(machine, seed, backgrounds);
    this.#machine = machine;
  }

  /** Keeps the present picture, for a camera that is about to freeze. */
  hold(condition: CameraCondition): void {
    this.#held = { frames: this.photograph(condition), subject: this.#subject(condition) };
  }

  photograph(condition: CameraCondition): Frame[] {
    const { layer, phase, attempt } = this.#bed;
    if (condition.isFrozen) {
      return structuredClone(this.#held!.frames).map((frame) => ({ ...frame, layer, phase, attempt }));
    }
    this.#lastUsed = condition;
    return this.#camera.photograph(this.#bed, condition, this.#lastMelted());
  }

  /** Whether these pixels of the bed as it is now stand out in its frames. */
  isVisible(spans: Spans, condition: CameraCondition): boolean {
    if (condition.isFrozen) return false;
    if (this.#lastUsed !== condition) this.photograph(condition);
    return this.#camera.isVisible(spans);
  }

  labels(view: View, condition: CameraCondition): FrameLabels {
    const subject = condition.isFrozen ? this.#held!.subject : this.#subject(condition);
    const cameraFaults = [...new Set(condition.faults.map(({ kind }) => kind))];
    return { ...labelsIn(view, this.#machine, subject), cameraFaults };
  }

  #lastMelted(): Spans {
    const { phase, layer, melted, metalUm, planeUm, layerUm, grid } = this.#bed;
    if (phase === "exposure") return melted;
    if (layer < 2 || !hasStains(this.#machine.look)) return NOTHING;
    return whereBetween(
      this.#plan.reference(layer - 1),
      grid.width,
      metalUm,
      planeUm - GHOST_LAYERS * layerUm,
    );
  }

  #subject(condition: CameraCondition): Subject {
    const { layer, phase, attempt, melted, marks } = this.#bed;
    return {
      shows: { layer, phase, attempt },
      melted,
      defects: marks
        .filter(isDefect)
        .map((mark) => ({ ...mark, visible: this.isVisible(mark.spans, condition) })),
      hidden: hiddenBy(condition.obstructions),
      calibration: condition.calibration,
    };
  }
}

/** A camera sees the two causes only through their effects. */
function isDefect(mark: Mark): mark is Mark & { kind: DefectKind } {
  return mark.kind !== "warp" && mark.kind !== "collision";
}
