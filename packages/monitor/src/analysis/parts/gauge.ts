import { dilateSpans, type Grid, mapSpans, type Spans, subtractSpans, SUPPORT } from "@bedtwin/scene";
import type { Defect, FrameResult } from "../../result.ts";
import type { Finding } from "../finding.ts";
import { Picture } from "../picture.ts";
import { resolutionOf } from "../resolution.ts";
import { Attributor } from "./attribution.ts";
import { Bias } from "./bias.ts";
import { DeviationFinder } from "./deviations.ts";
import { Drift } from "./drift.ts";
import { EdgeProber } from "./edges.ts";
import { type MeasuredPart, measureParts } from "./metrics.ts";
import { Mount } from "./mount.ts";
import { couldBeReflection } from "./reflections.ts";
import { OmittedSupports } from "./supports.ts";

export type Measurement = Pick<FrameResult, "observed" | "parts"> & { findings: Finding[] };

/** Holds each layer's metal against its reference. One instance follows one build. */
export class Gauge {
  readonly #grid: Grid;
  readonly #bias: Bias;
  readonly #prober: EdgeProber;
  readonly #mount: Mount;
  readonly #omitted: OmittedSupports;
  readonly #attributor: Attributor;
  readonly #deviations: DeviationFinder;
  #drift = new Drift();

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#bias = new Bias(grid);
    this.#prober = new EdgeProber(grid);
    this.#mount = new Mount(grid, this.#prober);
    this.#omitted = new OmittedSupports(grid);
    this.#attributor = new Attributor(grid);
    this.#deviations = new DeviationFinder(grid, this.#bias);
  }

  /** Moves a reference to where the camera shows it. */
  align(reference: Spans): Spans {
    return (this.#mount.moved ?? this.#bias.alignment).apply(reference);
  }

  /** A stored result has no picture, so its defects say what was made of that. */
  measure(metal: Spans, reference: Spans, source: Picture | Defect[]): Measurement {
    const [grid, bias, mount] = [this.#grid, this.#bias, this.#mount];
    const planned = mapSpans(reference, (value) => (value & SUPPORT ? 0 : value));
    const lookedAt = mount.moved;
    mount.watch(metal, planned, bias.alignment);
    if (mount.moved !== lookedAt) this.#drift = new Drift();

    const aligned = this.align(planned);
    const supports = this.align(mapSpans(reference, (value) => value & SUPPORT));
    const ofParts = subtractSpans(
      metal,
      subtractSpans(dilateSpans(supports, grid, resolutionOf(grid).tolerancePx), aligned),
    );
    const kept = source instanceof Picture ? this.#omitted.leaveOut(ofParts, aligned, source) : ofParts;
    const observed = this.#attributor.attribute(kept, aligned);
    const parts = measureParts(observed, planned, aligned, grid);
    const probes = this.#prober.probe(mount.moved ? aligned : planned, observed);
    const isReflection = (part: MeasuredPart): boolean =>
      source instanceof Picture
        ? couldBeReflection(part, observed, source, grid)
        : !source.some(({ kind, parts: [id] }) => kind === "deviation" && id === part.metrics.id);
    const drifts = this.#drift.follow(probes);
    const deviations = this.#deviations.find({ parts, observed, planned: aligned, drifts, isReflection });

    // Learning comes last, so that a frame never excuses itself. The very first may deviate by the bias alone.
    const faults = bias.layers === 0 ? deviations.filter(({ gross }) => gross) : deviations;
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
}
