// `view` judges a recording here, where the model cannot hold up the page.
import { realpathSync } from "node:fs";
import { analyseRecording, readSettings, type SettingFlags, Store } from "@bedtwin/monitor";
import { serveParent } from "@bedtwin/runtime";

export interface AnalysisListener {
  onNote(note: string): void;
  /** The recording's build is in the store, though it may not be whole yet. */
  onBuild(id: number): void;
  onLayer(layer: number): void;
}

const interruption = new AbortController();

const api = {
  async analyse(path: string, folder: string, flags: SettingFlags): Promise<void> {
    // Looking at old frames must raise no alarm and delete nothing.
    const config = { ...(await readSettings(flags)), webhook: undefined, retention: undefined };
    const reports = await analyseRecording(path, {
      ...config,
      store: folder,
      signal: interruption.signal,
      onNote: (note) => void parent.onNote(note),
      onStart: ({ buildId }) => void parent.onBuild(buildId),
      onResult: ({ layer }) => void parent.onLayer(layer),
    }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "build-in-use") throw error;
      return [];
    });
    if (reports.length > 0) return;
    // It was all judged on an earlier day, or a monitor is judging it now.
    const store = new Store(folder);
    const judged = store.builds().find(({ source }) => source === realpathSync(path));
    store.close();
    if (judged) await parent.onBuild(judged.id);
  },
  interrupt: (): void => interruption.abort(),
};

export type AnalysisApi = typeof api;

const parent = serveParent<AnalysisListener>(api);
