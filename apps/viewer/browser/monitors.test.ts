import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../packages/scene/test/scratch-folder.ts";
import { BENCH_TOP } from "../../../packages/sim-printer/test/bench-top.ts";
import { startViewer } from "../src/server/index.ts";
import { open, WITHOUT_3D } from "./page.ts";

const SCENARIO = {
  machine: BENCH_TOP,
  parts: [{ shape: "cylinder", diameterMm: 12, heightMm: 0.12 }],
  faults: [{ kind: "debris", layer: 2, at: [10, 10], sizeMm: 3 }],
};

test("two monitors are seen side by side, and New build offers only those that were given", async () => {
  const viewer = await startViewer({
    store: scratchFolder(),
    port: 0,
    monitors: ["wait", "./mine --token hush"],
  });
  onTestFinished(() => viewer.close());
  await viewer.build(SCENARIO, { monitor: "always-fine", observeOnly: true });
  const { score } = await viewer.build(SCENARIO, { monitor: "always-alarm", observeOnly: true });
  const page = await open(`${viewer.url}#/builds/1?layer=2&truth=1`, WITHOUT_3D);
  await page.getByLabel("Show beside").selectOption("Build 2: always-alarm");
  const headings = () => page.locator(".monitor-heading").allTextContents();
  await expect
    .poll(headings)
    .toEqual([
      expect.stringMatching(/^always-fine.*Misses 1.*False alarms 0$/),
      expect.stringContaining(`False alarms ${score.falseRuns} (${score.falseFindings} findings)`),
    ]);

  await page.getByRole("button", { name: "Build again" }).click();
  const choice = page.getByRole("combobox", { name: "Monitor" });
  await expect
    .poll(() => choice.locator("option").allTextContents())
    .toEqual(["wait", "./mine --token …", "bedtwin"]);
  await page.getByRole("button", { name: "Start build" }).click();
  await page
    .getByText(/Waiting for the monitor to join opc.tcp:/)
    .first()
    .waitFor();

  for (const monitor of ["echo mine", 3]) {
    const data = { draft: SCENARIO, monitor };
    expect((await page.request.post(`${viewer.url}api/twin/start`, { data })).status()).toBe(400);
  }
});
