import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type FrameResult, type BuildJob, Store } from "@bedtwin/monitor";
import { MACHINES, SpanWriter } from "@bedtwin/scene";
import { onTestFinished } from "vitest";
import { startViewer } from "../src/server/index.ts";

export const grid = { width: 200, height: 200, mmPerPx: 0.5 };

export function rectangle(left, top, width, height, value = 1) {
  const writer = new SpanWriter();
  for (let row = top; row < top + height; row++) writer.add(row, left, left + width, value);
  return writer.finish();
}

export function job(fields: Partial<BuildJob> = {}): BuildJob {
  return {
    build: crypto.randomUUID(),
    name: "block",
    machine: "eos-m290",
    grid,
    layerUm: 40,
    layerCount: 100,
    recoatDirection: "-x",
    calibration: MACHINES["eos-m290"].camera,
    parts: [{ id: 1, name: "Block" }],
    ...fields,
  };
}

export function result(layer: number, fields: Partial<FrameResult> = {}): FrameResult {
  const healthy = { judged: true, action: "continue", reason: "Nothing found.", defects: [], parts: [] };
  const quiet = { suggestion: "", confirm: false, incidents: [], notify: [] };
  return {
    layer,
    phase: "exposure",
    attempt: 1,
    observed: new Uint16Array(),
    ...healthy,
    ...quiet,
    ...fields,
  };
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "bedtwin-viewer-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An empty store and its viewer, both closed when the test ends. */
export async function viewedStore() {
  const folder = temporaryFolder();
  const store = new Store(folder, { isRepeatable: true });
  onTestFinished(() => store.close());
  const viewer = { ...(await startViewer({ store: folder, port: 0 })) };
  onTestFinished(() => viewer.close());
  return { folder, store, viewer };
}

export const get = async (viewer, path) => (await fetch(`${viewer.url}api/${path}`)).json();

export const block = rectangle(50, 50, 40, 20);
const metrics = (match) => [
  { id: 1, areaMm2: 200 * match, referenceAreaMm2: 200, centroidDistanceMm: 0, match },
];

/** Layers of the block, of which one may lack half its metal. */
export function addLayers(store, id, count, faultyLayer = 0) {
  for (let layer = 1; layer <= count; layer++) {
    const [observed, match] = layer === faultyLayer ? [rectangle(50, 50, 20, 20), 0.5] : [block, 1];
    store.addResult(id, result(layer, { observed, parts: metrics(match) }), { reference: block });
  }
}
