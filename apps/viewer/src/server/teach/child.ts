// The entry of the process that teaches, where training cannot hold up the page.
import { dirname } from "node:path";
import { serveParent } from "@bedtwin/runtime";
import { teachingConclusion, teachingRows, trainModel, type TrainOptions } from "@bedtwin/training";
import { campaignRows, scoreOnCampaign } from "@bedtwin/validation";
import type { TeachingProgress, TeachingRecord } from "./api.ts";

export interface TeachingListener {
  onProgress(progress: TeachingProgress): void;
  onNote(note: string): void;
}

type Tables = TeachingRecord["tables"];

const api = {
  async teach(options: TrainOptions): Promise<Tables> {
    // The parent removes this folder, and so whatever a stop leaves behind.
    process.env.TMPDIR = process.env.TEMP = dirname(options.out);
    const { comparisons } = await trainModel({
      ...options,
      onNote: (note) => void parent.onNote(note),
      onStep({ step, steps }) {
        void parent.onProgress(
          step < steps ? { stage: "learning", done: step, total: steps } : { stage: "scoring" },
        );
      },
    });
    return comparisons.map((each) => ({
      title: `On your frames that it did not learn from. ${teachingConclusion(each)}`,
      rows: teachingRows(each),
    }));
  },

  async runCampaign(models: Parameters<typeof scoreOnCampaign>[0]): Promise<Tables> {
    const scores = await scoreOnCampaign(models, {
      onProgress: (progress) => void parent.onProgress({ stage: "campaign", ...progress }),
    });
    return [{ title: "On the quick campaign, which shows what was forgotten", rows: campaignRows(scores) }];
  },
};
export type TeachingApi = typeof api;

const parent = serveParent<TeachingListener>(api);
