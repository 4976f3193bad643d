import {
  dilateSpans,
  type Grid,
  mapSpans,
  type Spans,
  subtractSpans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import type { FrameResult } from "../../result.ts";
import type { FrameFinding } from "../finding.ts";
import { resolutionOf } from "../resolution.ts";
import { type Annotation, type Annotator, annotatorOf } from "./annotation.ts";
import { MeasurementBias } from "./bias.ts";
import { CameraShiftDetector } from "./camera-shift.ts";
import { DeviationFinder } from "./deviations.ts";
import { DriftTracker } from "./drift.ts";
import { EdgeProber } from "./edges.ts";
import { measureParts } from "./measure-parts.ts";

export type LayerMeasurement = Pick<FrameResult, "observed" | "parts"> & { findings: FrameFinding[] };

/** What a model made of a frame after exposure, on the bed's grid. */
export interface SeenMetal {
  metal: Spans;
  /** Many references leave these out. */
  supports: Spans;
  /** Whether the mask is confident enough there to be compared with the plan. */
  isSure(place: Spans): boolean;
}

/** Compares each layer's metal with its reference. One instance follows one build. */
export class LayerMeasurer {
  readonly #grid: Grid;
  readonly #bias: MeasurementBias;
  readonly #prober: EdgeProber;
  readonly #cameraShift: CameraShiftDetector;
  readonly #annotate: Annotator;
  readonly #deviations: DeviationFinder;
  readonly #drift = new DriftTracker();
  /** Creep is followed apart while the camera is out of place, so that what came before still counts once it is back. */
  #driftWhileMoved = new DriftTracker();

  constructor(grid: Grid, annotation: Annotation) {
    this.#grid = grid;
    this.#bias = new MeasurementBias(grid);
    this.#prober = new EdgeProber(grid);
    this.#cameraShift = new CameraShiftDetector(grid, this.#prober);
    this.#annotate = annotatorOf(annotation, grid);
    this.#deviations = new DeviationFinder(grid, this.#bias);
  }

  /** Moves a reference to where the camera shows it. */
  align(reference: Spans): Spans {
    return (this.#cameraShift.moved ?? this.#bias.alignment).apply(reference);
  }

  measure({ metal, supports: seenSupports, isSure }: SeenMetal, reference: Spans): LayerMeasurement {
    const [grid, bias, cameraShift] = [this.#grid, this.#bias, this.#cameraShift];
    const planned = mapSpans(reference, (value) => (value & SUPPORT ? 0 : value));
    const { aligned, ofParts } = this.#locate(
      metal,
      planned,
      mapSpans(reference, (value) => value & SUPPORT),
      seenSupports,
    );
    const { observed, byPart } = this.#annotate(ofParts, planned, aligned);
    const parts = measureParts(byPart, planned, aligned, grid);
    const probes = this.#prober.probe(cameraShift.moved ? aligned : planned, observed);
    const found = this.#deviations.find({
      parts,
      observed,
      planned: aligned,
      creeps: (cameraShift.moved ? this.#driftWhileMoved : this.#drift).follow(probes),
    });
    const deviations = found.filter(({ defect, isCreep }) => isCreep || isSure(defect!.spans));

    // The bias is updated after the checks, so that a frame cannot hide its own deviation. Until a bias is known, only
    // gross deviations keep a part out of it, since the others may be due to the bias itself.
    const faults = found.filter((each) => bias.layers > 0 || each.gross || !deviations.includes(each));
    const unsound = new Set(faults.flatMap(({ defect }) => defect?.parts ?? []));
    if (!cameraShift.moved)
      bias.learn(
        parts.filter(({ metrics }) => !unsound.has(metrics.id)),
        probes,
      );
    return {
      observed,
      parts: parts.map(({ metrics }) => {
        return { ...metrics, correctedAreaMm2: bias.layers > 0 ? metrics.areaMm2 / bias.areaFactor : null };
      }),
      findings: [...cameraShift.findings(), ...deviations],
    };
  }

  /** Where the camera shows the planned parts, after any bump, and the metal that is not on supports. */
  #locate(
    metal: Spans,
    planned: Spans,
    supports: Spans,
    seenSupports: Spans,
  ): { aligned: Spans; ofParts: Spans } {
    const [grid, cameraShift] = [this.#grid, this.#cameraShift];
    const look = (): { aligned: Spans; ofParts: Spans } => {
      const aligned = this.align(planned);
      const nearSupports = dilateSpans(this.align(supports), grid, resolutionOf(grid).tolerancePx);
      return {
        aligned,
        ofParts: subtractSpans(metal, subtractSpans(uniteSpans([nearSupports, seenSupports]), aligned)),
      };
    };
    const [lookedAt, located] = [cameraShift.moved, look()];
    cameraShift.watch(located.ofParts, planned, this.#bias.alignment);
    if (cameraShift.moved === lookedAt) return located;
    this.#driftWhileMoved = new DriftTracker();
    return look();
  }
}
