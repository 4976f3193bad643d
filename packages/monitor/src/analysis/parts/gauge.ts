import { dilateSpans, type Grid, mapSpans, type Spans, subtractSpans, SUPPORT } from "@bedtwin/scene";
import type { Defect, FrameResult } from "../../result.ts";
import type { Finding } from "../finding.ts";
import { within } from "../masks.ts";
import { Picture } from "../picture.ts";
import { resolutionOf } from "../resolution.ts";
import { Attributor } from "./attribution.ts";
import { Bias } from "./bias.ts";
import { DeviationFinder } from "./deviations.ts";
import { Drift } from "./drift.ts";
import { EdgeProber } from "./edges.ts";
import { isIllusion } from "./illusions.ts";
import { Lookalikes } from "./lookalikes.ts";
import { type MeasuredPart, measureParts } from "./metrics.ts";
import { Mount } from "./mount.ts";
import { couldBeReflection } from "./reflections.ts";

export type Measurement = Pick<FrameResult, "observed" | "parts"> & { findings: Finding[] };

/** Holds each layer's metal against its reference. One instance follows one build. */
export class Gauge {
  readonly #grid: Grid;
  readonly #bias: Bias;
  readonly #prober: EdgeProber;
  readonly #mount: Mount;
  readonly #lookalikes: Lookalikes;
  readonly #attributor: Attributor;
  readonly #deviations: DeviationFinder;
  #drift = new Drift();

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#bias = new Bias(grid);
    this.#prober = new EdgeProber(grid);
    this.#mount = new Mount(grid, this.#prober);
    this.#lookalikes = new Lookalikes(grid);
    this.#attributor = new Attributor(grid);
    this.#deviations = new DeviationFinder(grid, this.#bias);
  }

  /** Moves a reference to where the camera shows it. */
  align(reference: Spans): Spans {
    return (this.#mount.moved ?? this.#bias.alignment).apply(reference);
  }

  /** A stored result has no picture, so its defects say what was made of that. */
  measure(metal: Spans, reference: Spans, source: Picture | Defect[], soot: Spans): Measurement {
    const [grid, bias, mount] = [this.#grid, this.#bias, this.#mount];
    const planned = mapSpans(reference, (value) => (value & SUPPORT ? 0 : value));
    const plannedSupports = mapSpans(reference, (value) => value & SUPPORT);
    const offSupports = (aligned: Spans): Spans => {
      const supports = dilateSpans(this.align(plannedSupports), grid, resolutionOf(grid).tolerancePx);
      return subtractSpans(metal, subtractSpans(supports, aligned));
    };
    const lookedAt = mount.moved;
    let aligned = this.align(planned);
    let ofParts = offSupports(aligned);
    mount.watch(ofParts, planned, bias.alignment);
    if (mount.moved !== lookedAt) {
      this.#drift = new Drift();
      aligned = this.align(planned);
      ofParts = offSupports(aligned);
    }

    const kept =
      source instanceof Picture ? this.#lookalikes.leaveOut(ofParts, aligned, source, soot) : ofParts;
    const observed = this.#attributor.attribute(kept, aligned);
    const parts = measureParts(observed, planned, aligned, grid);
    const probes = this.#prober.probe(mount.moved ? aligned : planned, observed);
    const isReflection = (part: MeasuredPart): boolean =>
      source instanceof Picture
        ? couldBeReflection(part, observed, source, grid)
        : !source.some(({ kind, parts: [id] }) => kind === "deviation" && id === part.metrics.id);
    const drifts = this.#drift.follow(probes);
    const found = this.#deviations.find({ parts, observed, planned: aligned, drifts, isReflection });
    const isRefuted = ({ spans }: Defect): boolean =>
      source instanceof Picture
        ? isIllusion(spans, metal, source, grid)
        : !source.some((stored) => stored.kind === "deviation" && within(stored.spans, spans).length > 0);
    const deviations = found.filter(({ defect }) => !isRefuted(defect!));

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
}
