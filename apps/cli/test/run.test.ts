import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cylinder, desk, processGroup, until } from "./launch.ts";

const ONE_LINE = /^bedtwin: [^\n]+\n$/;

it("finds a short feed, the same way each time, and stores the build with its truth", async () => {
  const { launch, write, store, home } = desk();
  write("job.json", cylinder(50, { faults: [{ kind: "short-feed", layers: [4, 5], dose: 0.6 }] }));
  const run = () =>
    launch("run", "job.json", "--layers", "6", "--seed", "0", "--observe-only", "--json").done;
  const [first, second] = await Promise.all([run(), run()]);
  expect(first).toMatchObject({ code: 0, stderr: "" });

  const report = JSON.parse(first.stdout);
  expect(report).toMatchObject({ seed: 0, outcome: "completed", layersBuilt: 6, layerCount: 6 });
  expect(report.truth[0]).toMatchObject({ kind: "short-feed", firstLayer: 4 });
  expect(report.findings[0]).toMatchObject({ kind: "short-feed", layer: 4, action: "recoat" });
  expect(report.score.events[0].delayLayers).toBe(0);
  expect(JSON.parse(second.stdout).findings).toEqual(report.findings);

  expect(store().build(report.buildId).outcome).toBe("completed");
  expect(store().extra(report.buildId)).toMatchObject({ scenario: { seed: 0 }, truth: report.truth });
  expect(store().results(report.buildId)).toHaveLength(12);
  const picture = store().pictures.nearest(report.buildId, { layer: 4, phase: "recoat" });
  expect(picture).toMatchObject({ layer: 4, format: "jpeg", rectified: true, width: 750 });
  expect(readdirSync(home)).toEqual([]);
});

it("ends as stopped when nobody answers a pause", async () => {
  const { launch, write } = desk();
  write("job.json", cylinder(50, { actions: [{ layer: 2, action: "set-dose", dose: 0.2 }] }));
  const { code, stdout } = await launch("run", "job.json").done;
  expect(code).toBe(0);
  expect(stdout).toMatch(/^job, seed 3: stopped after 2 of 50 layers\. .*dose/);
  expect(stdout).toMatch(/short-feed +layer 3 +caught in layer 3/);
});

describe.runIf(process.platform === "linux")("a run that goes wrong", () => {
  async function underWay() {
    const { launch, write, store } = desk();
    write("job.json", cylinder(5000));
    const run = launch("run", "job.json", "--observe-only");
    await until(() => store().build(1)?.lastLayer >= 2);
    return { ...run, store: store() };
  }

  const printerOf = (child) =>
    processGroup(child.pid).find(({ command }) => command.includes("printer-child"));

  async function expectIntact({ child, store }) {
    await until(() => processGroup(child.pid).length === 0);
    const results = store.results(1);
    expect(results.map(({ layer }) => layer)).toEqual(results.map((_, index) => 1 + (index >> 1)));
    expect(store.build(1)).toMatchObject({ live: false, outcome: null });
    expect(store.mask(1, { layer: 1, phase: "exposure" }, "reference").length).toBeGreaterThan(0);
  }

  it.each([
    ["missing", undefined],
    ["broken", "solid part\n facet normal 0 0 1\n  outer loop\n   vertex 0 0"],
  ])("names a %s STL, and makes no store", async (_, content) => {
    const { launch, write, folder } = desk();
    write("job.json", JSON.stringify({ parts: [{ id: 1, file: "part.stl" }] }));
    if (content) write("part.stl", content);
    const { child, done } = launch("run", "job.json");
    const { code, stderr } = await done;
    expect([code, stderr]).toEqual([2, expect.stringMatching(ONE_LINE)]);
    expect(stderr).toContain("part.stl");
    expect(printerOf(child)).toBeUndefined();
    expect(existsSync(join(folder, "bedtwin-data"))).toBe(false);
  });

  it.each([
    ["Ctrl-C", (run) => run.ctrlC(), "interrupted"],
    ["SIGTERM", (run) => run.child.kill(), "interrupted"],
    ["the printer's death", (run) => process.kill(printerOf(run.child).pid, "SIGKILL"), "died (SIGKILL)"],
  ])("ends in one line on %s", async (_, upset, message) => {
    const run = await underWay();
    upset(run);
    const { code, stderr } = await run.done;
    expect([code, stderr]).toEqual([1, expect.stringMatching(ONE_LINE)]);
    expect(stderr).toContain(message);
    expect(stderr).toContain(`kept up to layer ${run.store.build(1).lastLayer}.`);
    await expectIntact(run);
  });

  it("leaves no printer behind when it is killed", async () => {
    const run = await underWay();
    run.child.kill("SIGKILL");
    expect((await run.done).stderr).toBe("");
    await expectIntact(run);
  });

  it.each([
    ["Ctrl-C", (run) => run.ctrlC(), "bedtwin: The run was interrupted.\n"],
    ["kill -9", (run) => run.child.kill("SIGKILL"), ""],
  ])("leaves nothing behind after %s during start-up", async (_, upset, line) => {
    const run = desk().launch("run", "healthy");
    await until(() => printerOf(run.child));
    upset(run);
    expect((await run.done).stderr).toBe(line);
    await until(() => processGroup(run.child.pid).length === 0);
  });
});
