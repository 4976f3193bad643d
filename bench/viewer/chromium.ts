import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { Browser, JSHandle, Page } from "playwright-core";
import { build, type Rolldown } from "vite";
import { median } from "../row.ts";
import type { Planes } from "./planes.ts";

type InPage = JSHandle<typeof import("./in-page.js")>;

export interface OpenPage {
  page: Page;
  inPage: InPage;
}

export const GOAL = { openMs: 3000, memoryMb: 500, sliderMs: 100 };

export async function openPage(browser: Browser, url: string): Promise<OpenPage> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, bypassCSP: true });
  await page.goto(url, { waitUntil: "commit" });
  return { page, inPage: await load(page, await readFile(new URL("in-page.js", import.meta.url), "utf8")) };
}

/** Steps of the golden ratio land all over the build. */
export async function slideTimesMs(inPage: InPage, layers: number, slides: number): Promise<number[]> {
  const times: number[] = [];
  for (let slide = 1; slide <= slides; slide++)
    times.push(
      await inPage.evaluate(
        ({ slideMs }, to) => slideMs(to),
        1 + Math.floor(((slide * 0.618_034) % 1) * layers),
      ),
    );
  return times;
}

/** Each page's median frame while a drag turns its camera. They take turns, so that all meet the same load. */
export async function draggedFramesMs(pages: OpenPage[], frames: number): Promise<number[]> {
  for (const { page } of pages) {
    await page.mouse.move(100, 300);
    await page.mouse.down();
  }
  const times: number[][] = pages.map(() => []);
  for (let frame = 0; frame <= frames; frame++) {
    for (const [at, { inPage }] of pages.entries()) {
      const ms = await inPage.evaluate(({ turnMs }, x) => turnMs(x), 101 + frame);
      if (frame > 0) times[at].push(ms);
    }
  }
  for (const { page } of pages) await page.mouse.up();
  return times.map(median);
}

export async function openPlanes(browser: Browser, planes: Planes): Promise<OpenPage> {
  const entry = fileURLToPath(new URL("planes.ts", import.meta.url));
  const [{ output }] = (await build({
    configFile: false,
    logLevel: "silent",
    build: { write: false, lib: { entry, formats: ["es"] } },
  })) as Rolldown.RolldownOutput[];
  const { page, inPage } = await openPage(browser, "about:blank");
  const peer = await load<typeof import("./planes.ts")>(page, output[0].code);
  await peer.evaluate(({ drawPlanes }, json) => drawPlanes(JSON.parse(json)), JSON.stringify(planes));
  return { page, inPage };
}

/** `cpuTime` is in seconds. */
export async function processesOf(browser: Browser): Promise<{ id: number; cpuTime: number }[]> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo;
}

function load<Module>(page: Page, code: string): Promise<JSHandle<Module>> {
  return page.evaluateHandle(`import("data:text/javascript;base64,${Buffer.from(code).toString("base64")}")`);
}
