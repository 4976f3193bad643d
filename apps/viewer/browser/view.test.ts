import { SUPPORT, uniteSpans } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { startViewer } from "../src/server/index.ts";
import { job, rectangle, result, viewedStore } from "../test/fixture.ts";
import { coloursOf, layerOf, open, stateOf } from "./page.ts";

const reference = uniteSpans([rectangle(50, 80, 60, 40), rectangle(140, 90, 20, 20, SUPPORT + 1)]);

/** A block seen one pixel off, and in the faulty layers ten. */
function addLayers(store, id, [first, last], [firstFaulty, lastFaulty] = [0, 0]) {
  for (let layer = first; layer <= last; layer++) {
    const isFaulty = layer >= firstFaulty && layer <= lastFaulty;
    const observed = rectangle(isFaulty ? 60 : 51, 80, 60, 40);
    const deviation = {
      kind: "deviation",
      box: [
        [55, 40],
        [60, 60],
      ],
      areaMm2: 100,
      confidence: 1,
      parts: [1],
      spans: rectangle(110, 80, 10, 40),
    };
    store.addResult(
      id,
      result(layer, { observed, ...(isFaulty && { action: "alarm", defects: [deviation] }) }),
      { reference },
    );
  }
}

const shown = async (page) =>
  Object.entries(await coloursOf(page))
    .filter(([, count]) => count > 200)
    .map(([name]) => name);

test("a build of 3,459 layers shows each material, cuts at the slider and outlives a lost context", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job({ layerCount: 3459, layerUm: 10 }), "folder");
  addLayers(store, id, [1, 3459], [2500, 2900]);
  store.endBuild(id, "completed");
  const page = await open(viewer.url);
  await expect.poll(() => shown(page)).toEqual(["matching", "missing", "extra", "support"]);

  await page.keyboard.press("p");
  expect(await layerOf(page)).toBe(2500);
  await expect.poll(() => page.getByRole("list", { name: "Findings" }).textContent()).toContain("Deviation");
  await page.keyboard.press("ArrowLeft");
  await expect.poll(() => coloursOf(page)).toMatchObject({ missing: 0, extra: 0 });
  await page.getByRole("checkbox", { name: "Matching" }).uncheck();
  await expect.poll(() => shown(page)).toEqual(["support"]);

  const context = await page.evaluateHandle(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  await context.evaluate((extension) => extension.loseContext());
  await expect.poll(() => shown(page)).not.toContain("support");
  await context.evaluate((extension) => extension.restoreContext());
  await expect.poll(() => shown(page)).toEqual(["support"]);

  const before = await coloursOf(page);
  await page.mouse.move(400, 300);
  await page.mouse.down();
  await page.mouse.move(400, 500);
  await page.mouse.up();
  await expect.poll(async () => (await coloursOf(page)).support).toBeLessThan(before.support * 0.8);
});

test("an empty store fills, the slider follows until moved, and the page outlives its server", async () => {
  const { folder, store, viewer } = await viewedStore();
  const page = await open(viewer.url);
  await page.getByText("This store has no builds yet").waitFor();
  const name = "<img src=x onerror=alert(1)>";
  const id = store.beginBuild(job({ name, parts: [{ id: 1, name }] }), "folder");
  addLayers(store, id, [1, 10]);
  await expect.poll(() => layerOf(page)).toBe(10);
  expect(await page.getByRole("rowheader").textContent()).toContain(name);
  expect(await page.locator("img").count()).toBe(0);

  await page.keyboard.press("ArrowLeft");
  addLayers(store, id, [11, 20]);
  await page.getByText("20 of 100 built").waitFor();
  expect(await layerOf(page)).toBe(9);
  await page.getByRole("button", { name: "Follow live" }).click();
  expect(await layerOf(page)).toBe(20);

  await viewer.close();
  await expect.poll(() => stateOf(page)).toBe("Disconnected");
  addLayers(store, id, [21, 60], [30, 60]);
  Object.assign(viewer, await startViewer({ store: folder, port: Number(new URL(viewer.url).port) }));
  await expect.poll(() => stateOf(page)).toBe("Building");
  expect(await layerOf(page)).toBe(60);
  await expect.poll(() => shown(page)).toContain("extra");
});

test("switching builds 30 times leaves one live context", async () => {
  const { store, viewer } = await viewedStore();
  for (const layers of [10, 20]) addLayers(store, store.beginBuild(job(), "folder"), [1, layers]);
  const page = await open(viewer.url);
  const contexts = await page.evaluateHandle(() => new Set());
  for (let turn = 0; turn < 30; turn++) {
    await page.getByRole("combobox", { name: "Build" }).selectOption(String(1 + (turn % 2)));
    await page.getByText(`${10 + 10 * (turn % 2)} of 100 built`).waitFor();
    const canvas = await page.locator("canvas[data-engine]").elementHandle();
    await contexts.evaluate((all, element) => void all.add(element.getContext("webgl2")), canvas);
  }
  await expect
    .poll(() => contexts.evaluate((all) => [...all].filter((gl) => !gl.isContextLost()).length))
    .toBe(1);
  await expect.poll(() => shown(page)).toContain("matching");
});
