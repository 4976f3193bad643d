import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Store } from "@bedtwin/monitor";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { startViewer } from "../../../dist/viewer.js";
import { temporaryFolder } from "../test/fixture.ts";
import { wedgeStl } from "../test/wedge.ts";
import { open, stateOf } from "./page.ts";

const NAME = "<img src=x> & wedge";

test("a dropped part is placed and built, a live fault is answered, and the saved scenario replays it", async () => {
  const folder = temporaryFolder();
  const viewer = await startViewer({ store: folder, port: 0, token: "a-token-for-this-test" });
  const store = new Store(folder);
  onTestFinished(() => viewer.close().then(() => store.close()));
  const page = await open(`${viewer.url}#/new`);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const inMenu = async (name, use) => {
    await page.getByRole("button", { name }).click();
    await use(page.getByRole("region", { name }));
    await page.keyboard.press("Escape");
  };
  expect(page.url()).not.toContain("token");

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "wedge.stl"));
    return transfer;
  }, wedgeStl);
  await page.getByText("Drop a part here").dispatchEvent("drop", { dataTransfer });
  const plate = await page.locator(".plate-plan .plate").boundingBox();
  await page.getByRole("button", { name: "Part 1, wedge" }).hover();
  await page.mouse.down();
  await page.mouse.move(plate.x + 0.2 * plate.width, plate.y + 0.2 * plate.height);
  await page.mouse.up();
  await page.getByLabel("Name").fill(NAME);
  await page.getByLabel("Policy").selectOption("three-patches");
  await page.getByLabel("Speed").selectOption("2");
  await press("Start build");

  await inMenu("Faults", async (menu) => {
    await menu.getByLabel("Dose").fill("0.5");
    await menu.getByLabel("Lasts").fill("1");
    await press("Inject");
    await menu.getByRole("listitem").waitFor();
  });
  const prompt = page.getByRole("alertdialog", { name: /^Recoat layer \d+\?$/ });
  expect(await prompt.textContent()).toContain("Powder is short");
  await inMenu("Machine", async (menu) => {
    for (const [label, value] of [
      ["Dose", "3"],
      ["Camera exposure", "0.8"],
    ]) {
      await menu.getByLabel(label).fill(value);
      await menu.locator("form", { hasText: label }).getByRole("button").click();
      await menu.getByText(`now ${value}`).waitFor();
    }
    await press("Replace blade");
  });
  const heldAt = store.build(1).lastLayer;
  await press("Recoat and resume");
  await expect.poll(() => store.build(1).lastLayer).toBeGreaterThan(heldAt + 1);
  await inMenu("Machine", () => press("Abort…"));
  expect(await stateOf(page)).toBe("Building");
  await inMenu("Machine", () => press("Abort…").then(() => press("Abort build")));
  await expect.poll(() => stateOf(page)).toBe("Stopped");
  expect(await page.title()).toContain(NAME);
  expect(await page.locator("header img").count()).toBe(0);
  expect(store.operatorActions(1).map(({ action }) => action)).toEqual([
    "set-dose",
    "set-exposure",
    "replace-blade",
    "recoat",
    "resume",
    "abort",
  ]);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Save" }).click(),
  ]);
  const saved = temporaryFolder();
  const files = unzipSync(readFileSync(await download.path()));
  expect(Object.keys(files)).toEqual(["img-src-x-wedge-1.yaml", "wedge.stl"]);
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(saved, name), bytes);
  const replay = ["run", join(saved, Object.keys(files)[0]), "--policy", "three-patches", "--store", folder];
  await promisify(execFile)(process.execPath, ["dist/cli.js", ...replay]);

  const [live, again] = [1, 2].map((id) =>
    [...store.wholeResults(id)].map(({ layer, phase, attempt, action, defects, observed }) => [
      layer,
      phase,
      attempt,
      action,
      defects,
      observed,
    ]),
  );
  expect(again).toEqual(live);
  expect(store.extra(2).truth).toEqual(store.extra(1).truth);
  const [x, y] = store.extra(1).scenario.parts[0].at;
  expect([Math.round(x / 5), Math.round(y / 5)]).toEqual([10, 40]);
});
