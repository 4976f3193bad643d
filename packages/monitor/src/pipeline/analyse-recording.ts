import { Store } from "../store/store.ts";
import { loadJudge } from "./judge.ts";
import type { WatchReport } from "./recorder.ts";
import { type WatchOptions, watchSource } from "./watch-source.ts";
import { folderSource } from "../sources/folder/listing.ts";
import { PeregrineFile, isHdf5 } from "../sources/peregrine/peregrine-file.ts";
import { recordPeregrine } from "./record-peregrine.ts";

export type AnalysisOptions = Omit<WatchOptions, "webhook" | "retention" | "once"> & { store: string };

/**
 * Judges a folder of recorded frames, or a build in Peregrine's HDF5 layout, into a store. What the store has of it
 * already is not judged again, and a folder with nothing new gives no report.
 */
export async function analyseRecording(path: string, options: AnalysisOptions): Promise<WatchReport[]> {
  if (!isHdf5(path)) return watchSource(folderSource(path), { ...options, once: true });
  if (options.references ?? options.plan ?? options.calibration ?? options.corners)
    options.onNote?.(
      `${path} is rectified and has its own part ids, so references, corners and calibrations are ignored.`,
    );
  const file = await PeregrineFile.open(path);
  let store: Store | undefined;
  try {
    const judge = await loadJudge(options);
    store = new Store(options.store, { isRepeatable: true });
    return [await recordPeregrine(path, file, { ...options, store, judge })];
  } finally {
    store?.close();
    file.close();
  }
}
