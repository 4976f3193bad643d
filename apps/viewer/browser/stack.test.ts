import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { job, temporaryFolder, viewedStore } from "../test/fixture.ts";
import { addLayers, PARTS, shown } from "./builds.ts";
import { canvasOf, coloursOf, layerOf, open, pixelsOf } from "./page.ts";

const drawn = (page, layer) =>
  page.getByRole("img", { name: `The build up to layer ${layer}`, exact: true }).waitFor();

test("a build deeper than any 3D texture, on a grid of odd size, is cut, picked apart and outlives a lost context", async () => {
  const { store, viewer } = await viewedStore();
  const grid = { width: 751, height: 749, mmPerPx: 0.5 };
  const id = store.beginBuild(job({ grid, layerCount: 3459, layerUm: 10, parts: PARTS }), "folder");
  addLayers(store, id, [1, 3459], [2500, 2900]);
  store.endBuild(id, "completed");
  const page = await open(viewer.url);
  await expect.poll(() => shown(page)).toEqual(["matching", "missing", "extra", "support"]);

  await page.getByRole("button", { name: "Incident 1: Deviation, layers 2,500–2,900" }).click();
  expect(await layerOf(page)).toBe(2500);
  await page.getByRole("checkbox", { name: "Incidents" }).uncheck();
  await page.keyboard.press("ArrowLeft");
  await expect.poll(() => coloursOf(page)).toMatchObject({ missing: 0, extra: 0 });

  // By now the view is put together from snapshots. A page that opens at its address draws every slab.
  await page.waitForURL(/layer=2499/);
  await expectSameAfterReload(page, 2499);

  await page.keyboard.press("End");
  await page.getByRole("button", { name: "Reference" }).click();
  await expect.poll(() => coloursOf(page)).toMatchObject({ missing: 0, extra: 0 });
  await page.getByRole("button", { name: "Difference" }).click();
  await page.getByRole("button", { name: "Isolate part 1" }).click();
  await expect.poll(() => shown(page)).toEqual(["matching", "missing", "extra"]);
  // The camera is to the right, and the extra metal on the block's right.
  await page.getByRole("combobox", { name: "Side cut" }).selectOption("x");
  await expect.poll(() => shown(page)).toEqual(["matching", "missing"]);
  await page.getByRole("checkbox", { name: "Matching" }).uncheck();
  await expect.poll(() => shown(page)).toEqual(["missing"]);

  const context = await canvasOf(page).evaluateHandle((canvas) =>
    canvas.getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  await context.evaluate((extension) => extension.loseContext());
  await expect.poll(() => shown(page)).not.toContain("missing");
  await context.evaluate((extension) => extension.restoreContext());
  await expect.poll(() => shown(page)).toEqual(["missing"]);

  await page.mouse.move(100, 200);
  await page.mouse.down();
  await page.mouse.move(130, 230);
  await page.mouse.up();
  await page.waitForURL(/camera=/);
  await expectSameAfterReload(page, 3459);
});

async function expectSameAfterReload(page, layer) {
  const before = await pixelsOf(page);
  await page.reload();
  await drawn(page, layer);
  const after = await pixelsOf(page);
  const changed = after.filter((value, at) => Math.abs(value - before[at]) > 40);
  expect(changed.length).toBeLessThan(after.length / 1000);
}

test("switching views and builds 30 times leaves one live context, and no more in it than at first", async () => {
  const { store, viewer } = await viewedStore();
  for (const layers of [10, 20]) addLayers(store, store.beginBuild(job(), "folder"), [1, layers], [4, 6]);
  const page = await open(`${viewer.url}#/builds/2`, {
    prepare: (blank) => blank.addInitScript(countResources),
  });
  const held = () =>
    page.evaluate(() => [...resources].filter(([gl]) => !gl.isContextLost()).map(([, count]) => count));
  const show = async (address, layer) => {
    await page.evaluate((hash) => (location.hash = hash), address);
    await drawn(page, layer);
    await page.locator('.stack[aria-busy="false"]').waitFor();
  };
  await drawn(page, 20);
  // The snapshot is taken once the camera has rested.
  await page.waitForTimeout(1000);
  const first = await held();
  expect(first).toEqual([{ Buffer: expect.any(Number), Texture: expect.any(Number) }]);

  const views = ["mode=observed&cut=x", "mode=reference&isolate=1", "cut=y&height=50"];
  for (let turn = 0; turn < 30; turn++) {
    const layer = 5 + (turn % 2);
    if (turn < 8) await show(`/builds/${1 + (turn % 2)}?layer=${layer}`, layer);
    else await show(`/builds/2?layer=${layer}&${views[turn % 3]}`, layer);
  }
  await show("/builds/2", 20);
  await expect.poll(async () => (await held()).length).toBe(1);
  for (const kind of ["Buffer", "Texture"])
    await expect.poll(async () => (await held())[0][kind]).toBeLessThanOrEqual(first[0][kind]);
  expect(await shown(page)).toContain("matching");
});

/** Runs in the page, and counts each context's buffers and textures. */
function countResources() {
  globalThis.resources = new Map();
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, options) {
    const context = getContext.call(this, type, options);
    if (type === "webgl2" && !resources.has(context)) resources.set(context, { Buffer: 0, Texture: 0 });
    return context;
  };
  const { prototype } = WebGL2RenderingContext;
  for (const kind of ["Buffer", "Texture"]) {
    for (const [verb, step] of [
      ["create", 1],
      ["delete", -1],
    ]) {
      const own = prototype[verb + kind];
      prototype[verb + kind] = function (resource) {
        resources.get(this)[kind] += step;
        return own.call(this, resource);
      };
    }
  }
}

test("the canvas still draws two seconds after React's strict mode has mounted it twice", async () => {
  const outDir = temporaryFolder();
  const script = `import { build } from "vite";
    await build({ configFile: false, root: "apps/viewer/src/page", base: "./", build: { outDir: process.argv[1], minify: false } });`;
  await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, outDir], {
    env: { ...process.env, NODE_ENV: "development" },
  });
  const { store, viewer } = await viewedStore();
  addLayers(store, store.beginBuild(job(), "folder"), [1, 100], [50, 90]);
  const page = await open(viewer.url, {
    prepare: (blank) =>
      blank.route(
        ({ pathname }) => !pathname.startsWith("/api/"),
        (route) =>
          route.fulfill({
            path: join(outDir, route.request().url().slice(viewer.url.length) || "index.html"),
          }),
      ),
  });
  await drawn(page, 100);
  expect((await page.consoleMessages()).map((message) => message.text())).toContainEqual(
    expect.stringContaining("React DevTools"),
  );
  await page.waitForTimeout(2000);
  expect(await shown(page)).toEqual(["matching", "missing", "extra", "support"]);
  await page.keyboard.press("Home");
  await expect.poll(() => coloursOf(page)).toMatchObject({ missing: 0, extra: 0 });
  expect(
    (await page.consoleMessages())
      .filter((message) => message.type() === "error")
      .map((message) => message.text()),
  ).toEqual([]);
});
