// With BEDTWIN_STORE=DIR, it opens a whole run of three-parts in that store, in place of a quickly made one.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type BuildJob, resolveBuild, Store } from "@bedtwin/monitor";
import { startViewer } from "@bedtwin/viewer";
import type { Browser } from "playwright-core";
import { launch } from "../apps/viewer/browser/chromium.ts";
import { median, type Row, row } from "./row.ts";
import { LiveCopy, storeThreeParts } from "./viewer/builds.ts";
import { draggedFramesMs, GOAL, openPage, openPlanes, processesOf, slideTimesMs } from "./viewer/chromium.ts";

interface Source {
  store: Store;
  id: number;
  job: BuildJob;
}

const [LOW, HIGH, SLIDES, DRAGGED_FRAMES] = [30, 3000, 40, 7];
/** A turn adds one slab's layers, so that each has the same work. */
const LIVE = { turns: 3, layers: 16, warmUpLayers: 8 };

/** The page in Chromium at 1280 × 720, with WebGL in software. */
export async function benchViewer(): Promise<Row[]> {
  const browser = await launch();
  const folder = await mkdtemp(join(tmpdir(), "bedtwin-bench-"));
  const scratch = new Store(folder, { isRepeatable: true });
  const store = process.env.BEDTWIN_STORE ? Store.existing(process.env.BEDTWIN_STORE) : scratch;
  try {
    if (store === scratch) await storeThreeParts(store);
    const source = { store, ...resolveBuild(store, "three-parts") };
    return [...(await storedRows(browser, source)), await liveRow(browser, source, scratch)];
  } finally {
    await browser.close();
    for (const each of new Set([store, scratch])) each.close();
    await rm(folder, { recursive: true });
  }
}

async function storedRows(browser: Browser, { store, id, job }: Source): Promise<Row[]> {
  const viewer = await startViewer({ store: store.folder, port: 0 });
  try {
    const blank = await browser.newPage();
    const blankMb = (await memoryMb(browser))?.all;
    await blank.close();
    const { page, inPage } = await openPage(browser, `${viewer.url}#/builds/${id}`);
    const [pictureMs, openMs] = await inPage.evaluate(async ({ appears, nextFrame, shows }, top) => {
      await appears("figure canvas");
      await nextFrame();
      const firstMs = performance.now();
      await shows(top);
      return [firstMs, performance.now()];
    }, job.layerCount);
    await sleep(1000);

    const slides = await slideTimesMs(inPage, job.layerCount, SLIDES);
    const memory = await memoryRows(browser, blankMb);
    await inPage.evaluate(({ slideMs }, to) => slideMs(to), job.layerCount);
    // A first drag puts the camera into the address.
    await draggedFramesMs([{ page, inPage }], 1);
    await page.waitForURL(/camera=/);
    const zoom = Number(/camera=[^,]*,[^,]*,([^,]*)/.exec(page.url())![1]);
    const canvas = (await page.locator("canvas[data-engine]").boundingBox())!;

    const layers = Array.from({ length: job.layerCount }, (_, at) => [
      ...store.mask(id, { layer: at + 1, phase: "exposure" }, "reference"),
    ]);
    const planes = { ...canvas, zoom, mmPerPx: job.grid.mmPerPx, layerMm: job.layerUm! / 1000, layers };
    const peer = await openPlanes(browser, planes);
    const [oursMs, peerMs] = await draggedFramesMs([{ page, inPage }, peer], DRAGGED_FRAMES);
    await Promise.all([page.close(), peer.page.close()]);
    return [
      row({
        name: "viewer",
        peer: "one textured plane for each layer",
        target: 6,
        oursMs,
        peerMs,
        detail: `A frame of all ${job.layerCount} layers of three-parts while a drag turns the camera, which merges sound slabs up to 6 pixels thick, on ${Math.round(canvas.width)} × ${Math.round(canvas.height)} pixels`,
      }),
      row({
        name: "viewer-open",
        peer: "the goal of 3 s",
        target: 1,
        oursMs: openMs,
        peerMs: GOAL.openMs,
        detail: `From the address to the whole stack, with nothing cached; the frame and timeline came after ${Math.round(pictureMs)} ms`,
      }),
      row({
        name: "viewer-slider",
        peer: "the goal of 100 ms",
        target: 1,
        oursMs: median(slides),
        peerMs: GOAL.sliderMs,
        detail: `From a jump of the slider until every view is painted: the median of ${SLIDES}; the slowest took ${Math.round(Math.max(...slides))} ms`,
      }),
      ...memory,
    ];
  } finally {
    await viewer.close();
  }
}

/** Only Linux tells how much of a process's memory it shares, and how much is the program's own file. */
async function memoryMb(browser: Browser): Promise<{ all: number; files: number } | undefined> {
  if (process.platform !== "linux") return undefined;
  const processes = await processesOf(browser);
  const texts = await Promise.all(processes.map(({ id }) => readFile(`/proc/${id}/smaps_rollup`, "utf8")));
  const [all, files] = [/^Pss:\s+(\d+)/m, /^Pss_File:\s+(\d+)/m].map((line) =>
    Math.round(texts.reduce((sum, text) => sum + Number(line.exec(text)![1]) * 1024, 0) / 1e6),
  );
  return { all, files };
}

async function memoryRows(browser: Browser, blankMb?: number): Promise<Row[]> {
  const mb = await memoryMb(browser);
  if (!mb) return [];
  const detail = `${mb.all} MB in all of Chromium's processes after those jumps: ${mb.all - mb.files} MB allocated, and the rest pages of its program files. With a blank tab it takes ${blankMb} MB`;
  return [
    {
      name: "viewer-memory",
      peer: "the goal of 500 MB",
      ratio: GOAL.memoryMb / mb.all,
      target: 1,
      detail,
    },
  ];
}

/** The same layers are added to a low stack and to a high one. */
async function liveRow(browser: Browser, source: Source, scratch: Store): Promise<Row> {
  const viewer = await startViewer({ store: scratch.folder, port: 0 });
  const cpuMs = async (): Promise<number> => {
    const { user, system } = process.cpuUsage();
    return (await processesOf(browser)).reduce(
      (sum, { cpuTime }) => sum + 1000 * cpuTime,
      (user + system) / 1000,
    );
  };
  /** Gives a function that adds layers, and says what each cost. */
  const follow = async (height: number): Promise<(layers: number) => Promise<number>> => {
    const copy = new LiveCopy(source, scratch, source.job);
    while (copy.layer < height) await copy.add(HIGH - height + copy.layer + 1, copy.layer === height - 1);
    // One view serves both, since the camera would frame only what has been built.
    const address = `${viewer.url}#/builds/${copy.id}?camera=20,57,1.6,125,100,50&height=1`;
    const { inPage } = await openPage(browser, address);
    await inPage.evaluate(({ shows }, layer) => shows(layer), copy.layer);
    await sleep(1000);
    return async (layers) => {
      await inPage.evaluate(({ resume }) => resume());
      const startMs = await cpuMs();
      for (let added = 0; added < layers; added++) {
        await copy.add(HIGH + copy.layer - height + 1, true);
        await inPage.evaluate(({ shows }, layer) => shows(layer), copy.layer);
      }
      await inPage.evaluate(({ hold }) => hold());
      return ((await cpuMs()) - startMs) / layers;
    };
  };
  try {
    const sides = [await follow(LOW), await follow(HIGH)];
    for (const add of sides) await add(LIVE.warmUpLayers);
    const costsMs: number[][] = [[], []];
    for (let turn = 0; turn < LIVE.turns; turn++)
      for (const [side, add] of sides.entries()) costsMs[side].push(await add(LIVE.layers));
    const [peerMs, oursMs] = costsMs.map(median);
    return row({
      name: "viewer-live",
      peer: `the same at layer ${LOW}`,
      target: 0.9,
      peerMs,
      oursMs,
      detail: `Processor time of the server and Chromium for each new layer from ${HIGH} on: the median of ${LIVE.turns} turns of ${LIVE.layers}`,
    });
  } finally {
    await viewer.close();
  }
}
