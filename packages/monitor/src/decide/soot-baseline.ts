import type { Moment } from "@bedtwin/scene";
import type { FrameFinding } from "../measure/finding.ts";
import { areaOf } from "./incidents.ts";

/**
 * The baseline is usable after the first number of exposures, and frozen after the second, so that slow growth is
 * noticed too.
 */
const LAYERS = { least: 2, most: 20 };

/** Soot is unusual once it covers this many times as much as it ever did in those layers. */
const GROWTH = 2;

/** Learns how much soot this machine leaves in an ordinary layer. One instance follows one build. */
export class SootBaseline {
  #layers = 0;
  #mostMm2 = 0;

  /** Takes one frame's findings, and says whether they show more soot than is usual. */
  isExceeded({ phase }: Moment, findings: readonly FrameFinding[]): boolean {
    if (phase !== "exposure" || findings.some(({ kind }) => kind === "unjudged")) return false;
    const areaMm2 = areaOf(findings.filter(({ kind }) => kind === "spatter"));
    if (this.#layers >= LAYERS.least && areaMm2 > GROWTH * this.#mostMm2) return true;
    if (this.#layers++ < LAYERS.most) this.#mostMm2 = Math.max(this.#mostMm2, areaMm2);
    return false;
  }
}
