// The entry of the process that makes heat maps, where a network cannot hold up the page.
import { digestOfModel, type ModelRecord } from "@bedtwin/monitor";
import { serveParent } from "@bedtwin/runtime";
import { BedtwinError, mapSpans, outline, toSpans } from "@bedtwin/scene";
import { gradCam, HEAT_COLOURS, heatStep, loadNetwork, type Question } from "@bedtwin/training";
import type { FindingHeatMap } from "./api.ts";

const api = {
  async heat(
    { name, sha256 }: ModelRecord,
    question: Question,
  ): Promise<{ bands: FindingHeatMap["bands"]; featureMap: string; score: number }> {
    if ((await digestOfModel(name)) !== sha256)
      throw new BedtwinError(
        "model-changed",
        "The model's file is no longer the one that judged this frame.",
      );
    const { heat, featureMap, score } = await gradCam(await loadNetwork(name), question);
    const steps = toSpans(heat.data.map(heatStep), heat.width);
    const bands = HEAT_COLOURS.map((colour, at) => ({
      colour,
      outline: outline(mapSpans(steps, (step) => Number(step === at + 1))),
    }));
    return { bands, featureMap, score };
  },
};
export type HeatApi = typeof api;

serveParent(api);
