import sharp from "sharp";
import { expect, test } from "vitest";
import { startViewer } from "../src/server/index.ts";
import { job, viewedStore } from "../test/fixture.ts";
import { addLayers, shown } from "./builds.ts";
import { layerOf, open, stateOf } from "./page.ts";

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
  await page.getByText("20 of 100").waitFor();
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
  await expect.poll(() => page.getByRole("group", { name: "Centroid" }).textContent()).toContain("5.00 mm");
  await expect.poll(() => page.locator(".chart .own").first().innerHTML()).toMatch(/"M0,.*L60,/);

  await viewer.close();
  await page.getByRole("link", { name: "Guide" }).click();
  await page.getByText("This page could not be shown").waitFor();
  Object.assign(viewer, await startViewer({ store: folder, port: 0 }));
});

test("a build is found among a thousand, played, looked at closely and held against its truth", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job({ name: "Düse", layerCount: 40 }), "folder");
  addLayers(store, id, [1, 40], [20, 22]);
  const frame = {
    lamp: 1,
    format: "grey",
    rectified: false,
    width: 1280,
    height: 1024,
    data: new Uint8Array(1280 * 1024).fill(90),
  };
  await store.pictures.add(id, { layer: 20, phase: "exposure", attempt: 1 }, [frame]);
  const missed = {
    kind: "debris",
    firstLayer: 5,
    lastLayer: 5,
    firstVisibleLayer: 5,
    part: null,
    box: [
      [5, 5],
      [9, 9],
    ],
  };
  store.setExtra(id, { truth: [missed], score: { layers: { layers: 40 } } });
  store.endBuild(id, "completed");
  for (let other = 0; other < 999; other++) store.endBuild(store.beginBuild(job(), "folder"), "stopped");

  const page = await open(viewer.url);
  await page.getByRole("button", { name: "#1000 block" }).click();
  await page.getByText("1,000 of 1,000").waitFor();
  await page.keyboard.type("duse deviation");
  await page.getByText("1 of 1,000").waitFor();
  await page.keyboard.press("Enter");
  await expect.poll(() => layerOf(page)).toBe(40);

  await page.keyboard.press("Space");
  await expect.poll(() => layerOf(page), { interval: 20 }).toBeLessThan(40);
  for (const key of "+++") await page.keyboard.press(key);
  await page.waitForURL(/\?speed=100$/);
  expect(await layerOf(page)).toBe(40);

  await page.keyboard.press("t");
  await expect
    .poll(() => page.getByRole("status", { name: "Score" }).textContent())
    .toMatch(/Hits 0.*Misses 1.*False alarms 1/);
  await page.keyboard.press("p");
  await expect
    .poll(() => page.getByRole("list", { name: "Findings" }).textContent())
    .toMatch(/Deviation.*false alarm/);

  const greyAt = async (x, y) => {
    const box = await page.locator("figure").boundingBox();
    const shot = await page.screenshot({
      clip: { x: box.x + x * box.width, y: box.y + y * box.height, width: 1, height: 1 },
    });
    return (await sharp(shot).raw().toBuffer())[0];
  };
  expect(await greyAt(0.75, 0.25)).toBe(90);
  await page.getByRole("button", { name: "Wipe" }).click();
  expect([await greyAt(0.25, 0.25), await greyAt(0.75, 0.25)]).toEqual([90, 0x12]);

  const scale = page.locator(".scale");
  expect(await scale.textContent()).toBe("20 mm");
  await page.getByRole("list", { name: "Findings" }).getByRole("button").click();
  expect(await scale.textContent()).toBe("5 mm");
  await page.getByRole("button", { name: "Raw" }).click();
  await page.waitForURL(/raw=1/);
  await page.reload();
  await expect.poll(() => scale.textContent()).toMatch(/^≈ \d+ mm$/);
  expect(await layerOf(page)).toBe(20);
  expect(await page.getByRole("slider", { name: "Wipe position" }).inputValue()).toBe("0.5");
});
