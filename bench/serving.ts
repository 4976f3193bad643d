// The viewer, the store, the report and OPC UA, at the usual size and at ten times that.
import { join } from "node:path";
import { searchBuilds, Store, writeReport } from "@bedtwin/monitor";
import { tuneHeapForFrames } from "@bedtwin/runtime";
import { startViewer } from "@bedtwin/viewer";
import type { Browser } from "playwright-core";
import { launch } from "../apps/viewer/browser/chromium.ts";
import { inScratch } from "./command.ts";
import { median, medianMs, type Row, row } from "./row.ts";
import { goalRow, slowestRow } from "./serving/goals.ts";
import { opcuaRows } from "./serving/opcua.ts";
import { plateOf, SHARP_EYED, storeBuild, storeMany } from "./serving/stores.ts";
import { GOAL, openPage, slideTimesMs } from "./viewer/chromium.ts";

interface Case {
  name: string;
  words: string;
  id: number;
  layers: number;
}

export function benchServing(): Promise<Row[]> {
  // As `view` and `monitor` do.
  tuneHeapForFrames();
  return inScratch(async (folder) => {
    const [store, browser] = [new Store(folder, { isRepeatable: true }), await launch()];
    const viewer = await startViewer({ store: folder, port: 0 });
    try {
      const [plate, full, sharp] = [await plateOf(20), await plateOf(200), await plateOf(20, SHARP_EYED)];
      const usual = await storeBuild(store, plate, 3000);
      const cases: Case[] = [
        {
          name: "parts",
          words: "200 parts of 3,000 layers",
          layers: 3000,
          id: await storeBuild(store, full, 3000),
        },
        {
          name: "layers",
          words: "20 parts of 30,000 layers",
          layers: 30_000,
          id: await storeBuild(store, plate, 30_000),
        },
        {
          name: "pixels",
          words: "Raw frames of 20 megapixels",
          layers: 3000,
          id: await storeBuild(store, sharp, 3000, true),
        },
      ];
      const rows: Row[] = [];
      for (const each of cases)
        rows.push(...(await pageRows(browser, viewer.url, each)), await routesRow(viewer.url, each));
      await reportMs(store, usual);
      const usualMs = await reportMs(store, usual);
      for (const { name, words, id } of cases.slice(0, 2))
        rows.push(
          growthRow(`report-${name}`, `${words}, as a page and as CSV`, await reportMs(store, id), usualMs),
        );

      const searchMs = (count: number): Promise<number> => {
        storeMany(store, plate, count);
        return medianMs(3, () => searchBuilds(store, { kind: "debris", part: "nozzle" }));
      };
      const [fewMs, manyMs] = [await searchMs(100), await searchMs(1000)];
      rows.push(growthRow("builds-search", "1,000 builds, by part and kind of incident", manyMs, fewMs));
      return [...rows, await listRow(browser, viewer.url), ...(await opcuaRows())];
    } finally {
      await Promise.all([browser.close(), viewer.close()]);
      store.close();
    }
  });
}

async function pageRows(browser: Browser, url: string, { name, words, id, layers }: Case): Promise<Row[]> {
  const { page, inPage } = await openPage(browser, `${url}#/builds/${id}`);
  const openMs = await inPage.evaluate(({ shows }, top) => shows(top).then(() => performance.now()), layers);
  const slidesMs = await slideTimesMs(inPage, layers, 9);
  await page.close();
  return [
    goalRow(`viewer-open-${name}`, openMs, GOAL.openMs, `${words}: from the address to the whole stack`),
    goalRow(`viewer-slider-${name}`, median(slidesMs), GOAL.sliderMs, `${words}: a jump of the slider`),
  ];
}

function routesRow(url: string, { name, words, id, layers }: Case): Promise<Row> {
  const own = [
    "?after=999999999",
    "/controls",
    `/layers/${layers - 7}?size=16`,
    "/layers/9?raw=1",
    "/trend?part=7&size=128",
    "/truth",
    "/scenario",
  ];
  const paths = ["builds?limit=1", "twin", "drills", ...own.map((path) => `builds/${id}${path}`)];
  const get = async (path: string): Promise<unknown> => {
    const response = await fetch(`${url}api/${path}`);
    if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
    return response.arrayBuffer();
  };
  return slowestRow(
    `routes-${name}`,
    words,
    Object.fromEntries(paths.map((path) => [path, () => get(path)])),
  );
}

async function listRow(browser: Browser, url: string): Promise<Row> {
  const { page } = await openPage(browser, url);
  await page.getByTitle("Open another build").click();
  await page.getByRole("searchbox").fill("lot 99");
  await page.getByRole("link", { name: "Lot 990" }).waitFor();
  const ms = await page.evaluate(() => performance.now());
  return goalRow(
    "viewer-list",
    ms,
    GOAL.openMs,
    "From the address to one of 1,000 builds, found in the list",
  );
}

async function reportMs(store: Store, id: number): Promise<number> {
  const startMs = performance.now();
  await writeReport(store, store.build(id)!, {
    out: join(store.folder, "report.html"),
    csv: true,
    force: true,
  });
  return performance.now() - startMs;
}

function growthRow(name: string, detail: string, oursMs: number, usualMs: number): Row {
  return row({
    name,
    peer: "eleven times that of a tenth of the size",
    target: 1,
    oursMs,
    peerMs: 11 * usualMs,
    detail,
  });
}
