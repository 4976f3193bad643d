import type { Store, StoredBuild } from "@bedtwin/monitor";
import {
  connectedRegions,
  encodeFramePng,
  InputError,
  type Spans,
  subtractSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { zipSync } from "fflate";
import { exportedName } from "./exported-names.ts";
import type { LabelClass } from "./labels/classes.ts";
import type { ExportedFrame } from "./labels/format.ts";
import { LABEL_FORMATS, type LabelFormatName } from "./labels/formats.ts";
import { realFramesOf, reviewedIn } from "./stored-frames.ts";

/**
 * A build's reviewed frames with their labels, as a zip in the layout that CVAT imports. Parts are the monitor's mask
 * with any corrections. Unreviewed and disputed findings, and ignored zones, have the class `ignore`.
 */
export async function reviewsAsZip(
  store: Store,
  build: StoredBuild,
  format: LabelFormatName,
): Promise<Uint8Array> {
  const reviewed = await realFramesOf(store, reviewedIn(store, build));
  if (reviewed.length === 0) {
    const problem = "No frame that the store has kept of this build is reviewed yet";
    throw new InputError("no-reviews", `${problem}, so there is nothing to export.`);
  }
  const frames = reviewed.map(({ view, frame: { name, bed, defects, ignored }, stored }): ExportedFrame => {
    const regions = (label: LabelClass, mask: Spans): ExportedFrame["objects"] =>
      connectedRegions(mask).map((spans) => ({ label, spans }));
    const objects = [
      ...regions("part", stored.metal!),
      ...regions("ignore", subtractSpans(ignored, uniteSpans(defects.map(({ spans }) => spans)))),
      ...defects.map(({ kind, spans }) => ({ label: kind, spans })),
    ];
    return { name: exportedName(name, view), size: view.grid, png: encodeFramePng(bed), objects };
  });
  const files = Object.entries(await LABEL_FORMATS[format].write(frames));
  return zipSync(Object.fromEntries(files.map(([path, content]) => [path, Buffer.from(content)])), {
    level: 0,
  });
}
