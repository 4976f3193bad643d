import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PrinterClient, Store } from "@bedtwin/monitor";
import { countPixels } from "@bedtwin/scene";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { BENCH_TOP } from "../../sim-printer/test/bench-top.ts";
import { runBuild } from "../src/index.ts";

const SCENARIO = {
  machine: BENCH_TOP,
  parts: [{ shape: "cylinder", diameterMm: 12, heightMm: 1, at: [18, 30] }],
  faults: [{ kind: "debris", layer: 2, at: [45, 15], sizeMm: 4 }],
};
const STREAK = {
  kind: "streak",
  box: [
    [0, 29],
    [60, 31],
  ],
};
const LUMP = {
  kind: "debris",
  box: [
    [43, 13],
    [47, 17],
  ],
};

function storeIn(folder) {
  const store = new Store(folder);
  onTestFinished(() => store.close());
  return store;
}

it("waits for a monitor that is started by hand, and scores and stores what it says", async () => {
  const store = scratchFolder();
  const judge = async (address) => {
    const printer = await PrinterClient.connect(address);
    onTestFinished(() => printer.close());
    const { build } = await printer.job();
    for await (const { layer, phase, attempt, reference } of printer.join()) {
      const findings = phase === "exposure" ? [] : layer === 2 ? [STREAK, LUMP] : [STREAK];
      const metal = phase === "exposure" && layer === 1 ? reference : new Uint16Array();
      const seen = { judged: true, findings, metal, defects: new Uint16Array() };
      await printer.sendVerdict({ build, layer, phase, attempt, action: "pause", reason: "Mine.", seen });
    }
  };
  const report = await runBuild(SCENARIO, {
    store,
    layers: 3,
    monitor: "wait",
    observeOnly: true,
    onStart: ({ address }) => void judge(address).catch(() => {}),
  });
  expect(report).toMatchObject({
    outcome: "completed",
    score: { missed: 0, falseFindings: 3, falseRuns: 1 },
  });

  const stored = storeIn(store);
  expect(
    stored
      .results(1)
      .map(({ lacksMetalMask }) => Boolean(lacksMetalMask))
      .slice(0, 2),
  ).toEqual([true, false]);
  expect(stored.result(1, { layer: 1, phase: "recoat" }).defects).toMatchObject([
    { ...STREAK, areaMm2: 120, parts: [1] },
  ]);
  expect(countPixels(stored.mask(1, { layer: 1, phase: "exposure" }, "observed"))).toBeGreaterThan(400);
  expect(stored.incidents(1)).toMatchObject([
    { kind: "streak", firstLayer: 1, lastLayer: 3 },
    { kind: "debris" },
  ]);
  expect(stored.pictures.nearest(1, { layer: 2, phase: "recoat" })).toMatchObject({
    layer: 2,
    rectified: true,
  });
});

it("keeps a command's stderr with each frame, and says where and how it crashed", async () => {
  const store = scratchFolder();
  const script = join(store, "monitor.mts");
  writeFileSync(
    script,
    `import { PrinterClient } from "${new URL("../../monitor/src/index.ts", import.meta.url)}";
    const printer = await PrinterClient.connect(process.argv[2]);
    const { build } = await printer.job();
    for await (const { layer, phase, attempt } of printer.join()) {
      console.error("saw", layer, phase);
      if (layer === 2) process.exit(3);
      await printer.sendVerdict({ build, layer, phase, attempt, action: "continue", reason: "" });
    }`,
  );
  const monitor = `"${process.execPath}" --import tsx "${script}" {address} --token hush`;
  const run = runBuild(SCENARIO, { store, monitor, timeoutS: 100 });
  await expect(run).rejects.toThrow("--token … crashed in layer 2 (exit code 3: saw 2 recoat).");
  expect(
    storeIn(store)
      .results(1)
      .map(({ stderr }) => stderr),
  ).toEqual(["saw 1 recoat\n", "saw 1 exposure\n"]);
});
