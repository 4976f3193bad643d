import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Store } from "@bedtwin/monitor";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../test/fixture.ts";
import { coloursOf, layerOf, open, stateOf } from "./page.ts";

const WHOLE_BUILD = { timeout: 600_000 };

/** Starts the built command in a process group of its own, as a terminal would. */
async function startDemo(folder) {
  const flags = ["--store", folder, "--port", "0", "--speed", "20", "--json"];
  const child = spawn(process.execPath, ["dist/cli.js", "demo", ...flags], { detached: true });
  onTestFinished(() => void child.kill("SIGKILL"));
  const stderr = text(child.stderr);
  const [line] = await once(createInterface(child.stdout), "line");
  const interrupt = async () => {
    process.kill(-child.pid, "SIGINT");
    const [code] = await once(child, "exit");
    return { code, lastLine: (await stderr).trim().split("\n").at(-1) };
  };
  return { url: JSON.parse(line).url, interrupt, group: -child.pid };
}

test("the demo grows, finds its fault and pauses, and an operator saves the other parts", async () => {
  const folder = temporaryFolder();
  const { url, interrupt, group } = await startDemo(folder);
  const store = new Store(folder);
  onTestFinished(() => store.close());
  expect(store.builds()).toEqual([]);

  const page = await open(url);
  await expect.poll(() => layerOf(page)).toBeGreaterThan(2);
  await page.getByRole("button", { name: "Pause" }).click();
  await expect.poll(() => stateOf(page)).toBe("Paused");
  const early = { layer: await layerOf(page), ...(await coloursOf(page)) };
  expect(early.matching).toBeGreaterThan(5000);
  await page.getByRole("button", { name: "Resume" }).click();

  await expect
    .poll(() => page.getByRole("alert").allTextContents(), WHOLE_BUILD)
    .toEqual([expect.stringContaining("part 1")]);
  expect(await stateOf(page)).toBe("Paused");
  await expect
    .poll(() => page.getByRole("list", { name: "Findings" }).textContent())
    .toMatch(/Super-elevation.*part 1/);
  expect(await page.locator("figure .finding path").count()).toBeGreaterThan(0);
  expect(await page.locator(".lanes li").allTextContents()).toEqual(
    expect.arrayContaining(["Debris", "Short feed"]),
  );
  expect(await layerOf(page)).toBeGreaterThan(early.layer);
  expect((await coloursOf(page)).matching).toBeGreaterThan(early.matching);

  await page.getByRole("button", { name: "Exclude part 1" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Exclude part" }).click();
  await expect.poll(() => store.builds()[0].printer.excluded).toEqual([1]);
  await page.getByRole("button", { name: "Resume" }).click();
  await expect.poll(() => stateOf(page), WHOLE_BUILD).toBe("Completed");
  expect(await layerOf(page)).toBe(store.builds()[0].job.layerCount);

  expect(await interrupt()).toEqual({ code: 0, lastLine: expect.stringContaining("The demo has stopped.") });
  expect(() => process.kill(group, 0)).toThrow("ESRCH");
  await expect.poll(() => stateOf(page)).toBe("Disconnected");
});

test("Ctrl-C in the middle of the build keeps its layers and leaves no process", async () => {
  const folder = temporaryFolder();
  const { url, interrupt, group } = await startDemo(folder);
  const store = new Store(folder);
  onTestFinished(() => store.close());
  await fetch(`${url}api/builds`);
  await expect.poll(() => store.builds()[0]?.lastLayer ?? 0).toBeGreaterThan(2);
  expect(await interrupt()).toEqual({ code: 0, lastLine: expect.stringContaining("Its build is kept") });
  expect(() => process.kill(group, 0)).toThrow("ESRCH");
  expect(store.builds()[0].live).toBe(false);
  expect(store.results(store.builds()[0].id).length).toBeGreaterThan(4);
});
