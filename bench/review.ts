import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type FrameResult, Store } from "@bedtwin/monitor";
import { measureSpans, type Spans, SpanWriter, uniteSpans, wholeFrame } from "@bedtwin/scene";
import { startViewer } from "@bedtwin/viewer";
import { medianMs, type Row, row } from "./row.ts";

interface Size {
  layers: number;
  parts: number;
  incidents: number;
}

const SIZES: Record<string, Size> = {
  small: { layers: 100, parts: 4, incidents: 10 },
  large: { layers: 3000, parts: 50, incidents: 500 },
};
const GRID = { width: 750, height: 750, mmPerPx: 1 / 3 };
const [OPEN_GOAL_MS, DECISION_GOAL_MS, DECISIONS] = [3000, 100, 21];

/** What the review page asks of its server, over HTTP on loopback. */
export async function benchReview(): Promise<Row[]> {
  const folder = await mkdtemp(join(tmpdir(), "bedtwin-bench-"));
  const store = new Store(folder, { isRepeatable: true });
  const ids = Object.entries(SIZES).map(([name, size]) => storeBuild(store, name, size));
  const viewer = await startViewer({ store: folder, port: 0 });
  try {
    const rows: Row[] = [];
    for (const [at, [name, size]] of Object.entries(SIZES).entries())
      rows.push(...(await rowsOf(name, size, `${viewer.url}api/review/${ids[at]}`)));
    return rows;
  } finally {
    await viewer.close();
    store.close();
    await rm(folder, { recursive: true });
  }
}

async function rowsOf(name: string, { layers, parts, incidents }: Size, url: string): Promise<Row[]> {
  const ask = async (path = "", body?: object): Promise<number> => {
    const reply = await fetch(url + path, body && { method: "POST", body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return (await reply.arrayBuffer()).byteLength;
  };
  let decided = 0;
  const dismiss = (): Promise<number> =>
    ask("", { type: "dismiss", incident: (decided++ % incidents) + 1, reviewer: "Reviewer" });
  const startMs = performance.now();
  await ask();
  const openMs = performance.now() - startMs;
  while (decided < incidents) await dismiss();
  const decisionMs = await medianMs(DECISIONS, async () => {
    await dismiss();
    await Promise.all([ask(), ask(`/marks?layer=${layers}&phase=exposure`)]);
  });
  const build = `${layers} layers, ${parts} parts and ${incidents} incidents`;
  return [
    row({
      name: `review-open-${name}`,
      peer: "the goal of 3 s",
      target: 1,
      oursMs: openMs,
      peerMs: OPEN_GOAL_MS,
      detail: `The incidents, verdicts and log of a build of ${build}, with nothing cached`,
    }),
    row({
      name: `review-${name}`,
      peer: "the goal of 100 ms",
      target: 1,
      oursMs: decisionMs,
      peerMs: DECISION_GOAL_MS,
      detail: `One decision synced to disk, then the review (${Math.round((await ask()) / 1000)} kB) and a frame's outlines read again, with every incident reviewed: the median of ${DECISIONS}`,
    }),
  ];
}

/** Square parts, and lumps on them at even steps of height. No frame is drawn or judged. */
function storeBuild(store: Store, name: string, { layers, parts: count, incidents }: Size): number {
  const parts = Array.from({ length: count }, (_, at) => ({ id: at + 1, name: `Part ${at + 1}` }));
  const job = { build: name, name, machine: "bench", grid: GRID, layerUm: 40, layerCount: layers, parts };
  const id = store.beginBuild({ ...job, recoatDirection: "-x", calibration: wholeFrame(GRID) }, "bench");
  const reference = uniteSpans(parts.map((part) => squareOn(part.id, 48)));
  const areas = { areaMm2: 256, referenceAreaMm2: 256, correctedAreaMm2: 256 };
  const metrics = parts.map((part) => ({
    id: part.id,
    ...areas,
    centroidDistanceMm: 0,
    match: 1,
    outlineDeviationMm: 0,
  }));
  const quiet = {
    attempt: 1,
    judged: true,
    action: "continue",
    reason: "",
    suggestion: "",
    confirm: false,
  } as const;
  for (let layer = 1; layer <= layers; layer++) {
    const empty = { ...quiet, layer, incidents: [], notify: [], defects: [] };
    const incident = (layer * incidents) / layers;
    const found = Number.isInteger(incident) && lump(incident, layer, (incident % count) + 1);
    store.addResult(id, { ...empty, phase: "recoat", parts: [], observed: new Uint16Array(), ...found }, {});
    store.addResult(id, { ...empty, phase: "exposure", parts: metrics, observed: reference }, { reference });
  }
  store.endBuild(id, "completed");
  return id;
}

function lump(id: number, layer: number, part: number): Partial<FrameResult> {
  const spans = squareOn(part, 8);
  const { box, areaMm2 } = measureSpans(spans, GRID);
  const place = { kind: "debris" as const, box, parts: [part] };
  const notice = {
    id,
    action: "alarm",
    reason: "Debris lies on the bed.",
    suggestion: "Recoat the layer.",
  } as const;
  return {
    action: "alarm",
    notify: [notice],
    incidents: [{ ...notice, ...place, firstLayer: layer, lastLayer: layer, peakAreaMm2: areaMm2 }],
    defects: [{ ...place, spans, areaMm2, outline: [], sizeMm: 3, confidence: 1 }],
  };
}

function squareOn(part: number, sidePx: number): Spans {
  const [left, top] = [(part - 1) % 8, Math.floor((part - 1) / 8)].map((place) => 30 + 85 * place);
  const runs = new SpanWriter();
  for (let line = top; line < top + sidePx; line++) runs.add(line, left, left + sidePx, part);
  return runs.finish();
}
