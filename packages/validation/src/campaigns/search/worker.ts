// The entry of a search's worker: each call is one `SearchAssignment`.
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
    const searcher = new MistakeSearcher(campaign, new TestPrinter(timeoutS), await loadMonitor(choice));
    return (assignment) => searcher.search(assignment);
  },
);
