import { createRequire } from "node:module";
import { BedtwinError } from "@bedtwin/scene";
import { OnDemandProcess } from "../on-demand-process.ts";
import type { Redrawer } from "../redraw/redrawer.ts";
import type { FindingHeatMap } from "./api.ts";
import type { HeatApi } from "./child.ts";
import type { FindingContext } from "./finding-context.ts";

/** Makes the heat map of a finding, with the model that raised it. */
export class HeatMapWorker {
  readonly #child: OnDemandProcess<HeatApi>;
  readonly #redrawer: Redrawer;

  constructor(redrawer: Redrawer, closed: AbortSignal) {
    this.#child = new OnDemandProcess("model", createRequire(import.meta.url).resolve("#heat-child"), closed);
    this.#redrawer = redrawer;
  }

  async heat(
    { index, result, at, grounds, setup }: FindingContext,
    lamp: number,
    left?: AbortSignal,
  ): Promise<FindingHeatMap> {
    const { store, id, job, simulation } = index;
    const { layer, phase, attempt } = result;
    if (!grounds.scoredAs) throw new BedtwinError("no-heat", "No model raised this finding.");
    const kept = store.pictures.at(id, result);
    const picture =
      kept.find((each) => each.lamp === lamp) ??
      kept.at(0) ??
      (simulation &&
        (await this.#redrawer.redraw(index, simulation.scenario, { layer, phase, attempt }, lamp, left)));
    const bed = picture && (await store.pictures.onGrid(picture, job.grid));
    if (!picture || !bed) throw new BedtwinError("no-heat", "The picture of this frame was not kept.");

    const where = store.defectMasks(id, result)[at];
    const question = { bed, phase, recoatDirection: job.recoatDirection, target: grounds.scoredAs, where };
    const { bands, featureMap, score } = await this.#child.run(
      (call) => call.heat(setup.model, question),
      left,
    );
    const shown = `${picture.rectified ? "the JPEG copy of " : ""}${kept.length > 1 ? `lamp ${picture.lamp}'s picture` : "this frame"}`;
    return {
      bands,
      caption: `Grad-CAM of the feature map ${featureMap}: what speaks for ${grounds.scoredAs} in ${shown}, which scores up to ${score.toFixed(2)} here.`,
    };
  }
}
