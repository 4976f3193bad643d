import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Store } from "@bedtwin/monitor";
import { expect, onTestFinished, test, vi } from "vitest";
import { runBuild } from "../../../dist/lab.js";
import { startViewer } from "../../../dist/viewer.js";
import { smallMachine } from "../../../packages/synth-data/test/builds.ts";
import { temporaryFolder } from "../test/fixture.ts";
import { wedgeStl } from "../test/wedge.ts";
import { open, stateOf, WITHOUT_3D } from "./page.ts";
import { startRelay } from "./relay.ts";

const SEED = Number(process.env.RELAY_SEED ?? 1);
const PART = { file: "wedge.stl", at: [40, 40], supports: "none" };
const STARVED = {
  machine: smallMachine(),
  layerUm: 100,
  // Enough for one stroke to fill what the two short layers leave.
  dose: 4,
  parts: [{ ...PART, scale: 0.3 }],
  faults: [{ kind: "short-feed", layers: [3, 4], dose: 0.15 }],
};

async function serve() {
  const folder = temporaryFolder();
  vi.stubEnv("XDG_CACHE_HOME", folder);
  const viewer = { ...(await startViewer({ store: folder, port: 0 })) };
  const store = new Store(folder);
  onTestFinished(() => viewer.close().then(() => store.close()));
  return { folder, viewer, store };
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const add = (page, name, content) =>
  page
    .getByLabel("Add files")
    .setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

/** Recoats each layer once, and melts it as it then is. A reload comes between any two steps. */
async function drive(page, store) {
  const reload = () => page.reload();
  await add(page, "job.json", JSON.stringify(STARVED));
  await page.getByText("needs wedge.stl").waitFor().then(reload);
  await add(page, "wedge.stl", wedgeStl);
  await page.getByRole("list", { name: "Faults" }).getByText("Short feed").waitFor();
  await page.getByLabel("Policy").selectOption("three-patches");
  await page.getByLabel("Speed").selectOption("Full speed").then(reload);
  await press(page, "Start build");
  for (const layer of [3, 4]) {
    for (const [stroke, answer] of ["Recoat and resume", "Ignore and resume"].entries()) {
      const before = store.build(1) ? store.operatorActions(1).length : 0;
      await page.getByRole("alertdialog", { name: `Recoat layer ${layer}?` }).waitFor();
      if (stroke > 0) await page.getByRole("button", { name: "Stroke 2", pressed: true }).waitFor();
      await page.getByRole("button", { name: answer }).dblclick();
      await expect.poll(() => store.operatorActions(1).length).toBeGreaterThan(before);
      await reload();
    }
  }
  await expect.poll(() => stateOf(page)).toBe("Completed");
}

const framesOf = (store, id) =>
  [...store.wholeResults(id)].map(({ result: { layer, phase, attempt, action, defects, observed } }) => {
    return [layer, phase, attempt, action, defects, observed];
  });

test("a build driven over a bad line, with reloads, is the one that was meant, and Save's zip repeats it", async () => {
  const { folder, viewer, store } = await serve();
  const relay = await startRelay(viewer.url, SEED);
  const page = await open(`${relay.url}#/new`, WITHOUT_3D);
  await drive(page, store);
  expect(relay.unmet()).toEqual([]);
  expect(store.builds()).toHaveLength(1);
  expect(store.operatorActions(1).map(({ layer, action }) => `${layer} ${action}`)).toEqual(
    [3, 4].flatMap((layer) => [`${layer} recoat`, `${layer} resume`, `${layer} resume`]),
  );

  const actions = [3, 4].flatMap((layer) => [
    { layer, action: "recoat" },
    ...[1, 2].map((attempt) => ({ layer, attempt, action: "resume" })),
  ]);
  const { parts } = store.extra(1).scenario;
  const ordered = actions.toSorted((a, b) => a.layer - b.layer || (a.attempt ?? 1.5) - (b.attempt ?? 1.5));
  await runBuild({ ...STARVED, parts, actions: ordered }, { store: folder, policy: "three-patches" });
  expect(framesOf(store, 1)).toEqual(framesOf(store, 2));

  const zip = join(folder, "saved.zip");
  await page.request
    .get(`${viewer.url}api/builds/1/scenario`)
    .then(async (reply) => writeFileSync(zip, await reply.body()));
  await runBuild(zip, { store: folder });
  expect([store.build(3).policy.name, framesOf(store, 3)]).toEqual(["three-patches", framesOf(store, 1)]);

  await page.getByRole("link", { name: "New build" }).click();
  await page.getByLabel("Start from").selectOption("");
  await page.getByText("Drop a part here").waitFor();
  await page.getByLabel("Policy").selectOption("default");
  await add(page, "saved.zip", readFileSync(zip));
  await page.getByText("Scripted operator actions: 6").waitFor();
  expect(await page.getByLabel("Policy").inputValue()).toBe("three-patches");
});

test("a job outlives its server, a refused one aborts nothing, and an interrupted build can be built again", async () => {
  const { folder, viewer, store } = await serve();
  const page = await open(`${viewer.url}#/new`, WITHOUT_3D);
  await add(page, "wedge.stl", wedgeStl);
  await page.getByText("50 layers").waitFor();
  await add(
    page,
    "job.json",
    JSON.stringify({ ...STARVED, faults: [{ kind: "debris", layer: 5, at: [500, 40] }] }),
  );
  await page.getByText("6 layers").waitFor();
  await page.getByLabel("Dose").fill("");
  await page.getByLabel("Dose").pressSequentially("15");
  await press(page, "Start build");
  await page.getByText("Enter a number from 0 to 5.").waitFor();
  await page.getByLabel("Dose").fill("2");

  const first = viewer.build(
    { ...STARVED, parts: [{ shape: "box", sizeMm: [9, 9, 9] }], faults: [] },
    { layersPerSecond: 0.1 },
  );
  await press(page, "Abort that build and start this");
  await page.getByRole("alert").getByText(/500/).waitFor();
  expect(store.builds()).toMatchObject([{ live: true, outcome: null }]);
  await page.getByRole("button", { name: "Remove debris" }).click();
  expect(await page.getByRole("alert").count()).toBe(0);
  await page.getByLabel("Speed").selectOption("0.25");
  await press(page, "Abort that build and start this");
  await page.waitForURL(/builds\/2$/);
  expect((await first).outcome).toBe("stopped");

  await page.getByRole("link", { name: "New build" }).click();
  await page.getByText("The printer is busy").waitFor();
  await viewer.close();
  await page.getByText("Your job is kept").waitFor();
  expect(await page.getByText("The printer is busy").count()).toBe(0);
  Object.assign(viewer, await startViewer({ store: folder, port: Number(new URL(viewer.url).port) }));
  await page.getByText("6 layers").waitFor();
  await page.getByLabel("Dose").fill("3");
  await page.getByRole("link", { name: "Builds" }).click();
  await expect.poll(() => stateOf(page)).toBe("Interrupted");
  await press(page, "Build again");
  await page.getByText("6 layers").waitFor();
  expect([await page.getByLabel("Dose").inputValue(), await page.getByLabel("Speed").inputValue()]).toEqual([
    "2",
    "0.25",
  ]);
});
