// The entry of a search's worker: each call is one hunt.
import { useCores } from "@bedtwin/monitor";
import { tuneHeapForFrames, serveCalls } from "@bedtwin/runtime";
import type { CampaignSetup } from "../tasks.ts";
import { loadMonitor } from "../../monitors/choice.ts";
import { TestPrinter } from "../trial/test-printer.ts";
import { type SearchResults, type SearchAssignment, MistakeSearcher } from "./mistake-searcher.ts";

tuneHeapForFrames();
serveCalls<CampaignSetup, SearchAssignment, SearchResults>(
  async ({ campaign, monitors: [choice], timeoutS }, { threads }) => {
    useCores(threads);
    const hunter = new MistakeSearcher(campaign, new TestPrinter(timeoutS), await loadMonitor(choice));
    return (hunt) => hunter.hunt(hunt);
  },
);
