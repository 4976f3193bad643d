import { dilateSpans, type Grid, mapSpans, type Spans, subtractSpans, SUPPORT } from "@bedtwin/scene";
import type { Defect, FrameResult } from "../../result.ts";
import type { FrameFinding } from "../finding.ts";
import { resolutionOf } from "../resolution.ts";
import { type Annotation, type Annotator, annotatorOf } from "./annotation.ts";
import { Bias } from "./bias.ts";
import { CameraShiftDetector } from "./camera-shift.ts";
import { DeviationFinder } from "./deviations.ts";
import { Drift } from "./drift.ts";
import { EdgeProber } from "./edges.ts";
import { Lookalikes } from "./lookalikes.ts";
import { measureParts } from "./measure-parts.ts";
import { type Exposed, frameAsWitness, recordAsWitness } from "./witness.ts";

export type LayerMeasurement = Pick<FrameResult, "observed" | "parts"> & { findings: FrameFinding[] };

/** Holds each layer's metal against its reference. One instance follows one build. */
export class LayerMeasurer {
  readonly #grid: Grid;
  readonly #bias: Bias;
  readonly #prober: EdgeProber;
  readonly #mount: CameraShiftDetector;
  readonly #lookalikes: Lookalikes;
  readonly #annotate: Annotator;
  readonly #deviations: DeviationFinder;
  readonly #drift = new Drift();
  /** Creep is followed apart while the camera is out of place, so that what came before still counts once it is back. */
  #driftWhileMoved = new Drift();

  constructor(grid: Grid, annotation: Annotation) {
    this.#grid = grid;
    this.#bias = new Bias(grid);
    this.#prober = new EdgeProber(grid);
    this.#mount = new CameraShiftDetector(grid, this.#prober);
    this.#lookalikes = new Lookalikes(grid);
    this.#annotate = annotatorOf(annotation, grid);
    this.#deviations = new DeviationFinder(grid, this.#bias);
  }

  /** Moves a reference to where the camera shows it. */
  align(reference: Spans): Spans {
    return (this.#mount.moved ?? this.#bias.alignment).apply(reference);
  }

  /** `source` is the frame that the metal was found in, or the defects that were stored for it. */
  measure(metal: Spans, reference: Spans, source: Exposed | Defect[]): LayerMeasurement {
    const [grid, bias, mount] = [this.#grid, this.#bias, this.#mount];
    const witness = Array.isArray(source)
      ? recordAsWitness(source)
      : frameAsWitness(source, this.#lookalikes, grid);
    const planned = mapSpans(reference, (value) => (value & SUPPORT ? 0 : value));
    const { aligned, ofParts } = this.#locate(
      metal,
      planned,
      mapSpans(reference, (value) => value & SUPPORT),
    );
    const { observed, byPart } = this.#annotate(witness.trueMetal(ofParts, aligned), planned, aligned);
    const parts = measureParts(byPart, planned, aligned, grid);
    const probes = this.#prober.probe(mount.moved ? aligned : planned, observed);
    const found = this.#deviations.find({
      parts,
      observed,
      planned: aligned,
      creeps: (mount.moved ? this.#driftWhileMoved : this.#drift).follow(probes),
      isReflection: (part) => witness.seesReflection(part, observed),
    });
    const deviations = found.filter(({ defect }) => !witness.refutes(defect!.spans));

    // Learning comes last, so that a frame never excuses itself. The very first may deviate by the bias alone.
    const faults = found.filter((each) => bias.layers > 0 || each.gross || !deviations.includes(each));
    const unsound = new Set(faults.flatMap(({ defect }) => defect?.parts ?? []));
    if (!mount.moved)
      bias.learn(
        parts.filter(({ metrics }) => !unsound.has(metrics.id)),
        probes,
      );
    return {
      observed,
      parts: parts.map(({ metrics }) => {
        return { ...metrics, correctedAreaMm2: bias.layers > 0 ? metrics.areaMm2 / bias.areaFactor : null };
      }),
      findings: [...mount.findings(), ...deviations],
    };
  }

  /** Where the camera shows the planned parts, after any bump, and the metal that is not on supports. */
  #locate(metal: Spans, planned: Spans, supports: Spans): { aligned: Spans; ofParts: Spans } {
    const [grid, mount] = [this.#grid, this.#mount];
    const look = (): { aligned: Spans; ofParts: Spans } => {
      const aligned = this.align(planned);
      const nearSupports = dilateSpans(this.align(supports), grid, resolutionOf(grid).tolerancePx);
      return { aligned, ofParts: subtractSpans(metal, subtractSpans(nearSupports, aligned)) };
    };
    const [lookedAt, located] = [mount.moved, look()];
    mount.watch(located.ofParts, planned, this.#bias.alignment);
    if (mount.moved === lookedAt) return located;
    this.#driftWhileMoved = new Drift();
    return look();
  }
}
