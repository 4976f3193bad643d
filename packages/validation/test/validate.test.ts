import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PrinterClient } from "@bedtwin/monitor";
import { planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { assessBuild } from "../src/campaigns/assess-build.ts";
import { checksOf } from "../src/campaigns/criteria.ts";
import { drawBuild } from "../src/campaigns/definition/draw-build.ts";
import { loadCampaign } from "../src/campaigns/definition/read.ts";
import { replayText } from "../src/campaigns/replay.ts";
import { campaignReportPage } from "../src/campaigns/report/page.ts";
import { MistakeSearcher } from "../src/campaigns/search/mistake-searcher.ts";
import { summarise } from "../src/campaigns/summary.ts";
import { buildTasks } from "../src/campaigns/tasks.ts";
import { loadMonitor } from "../src/monitors/choice.ts";
import { TestPrinter } from "../src/campaigns/trial/test-printer.ts";
import { writeSmallMachine } from "./small-machine.ts";

const folder = mkdtempSync(join(tmpdir(), "bedtwin-validate-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

const usual = { machine: writeSmallMachine(folder), look: "stock", geometry: "gears" };
const campaign = await loadCampaign({
  name: "<b>small</b>",
  sweeps: [
    { ...usual, name: "healthy", builds: 1, layers: 10 },
    { ...usual, name: "debris", builds: 2, layers: 10, faults: [{ kind: "debris", count: 3, sizeMm: 3 }] },
    {
      ...usual,
      name: "warp",
      builds: 1,
      layers: 24,
      faults: [{ kind: "warp", fromLayer: 3, umPerLayer: 18 }],
    },
  ],
  pass: [
    { measure: "withinTwoLayers", min: 0.8 },
    { measure: "warnedFiveAhead", min: 1 },
    { measure: "falseAlarmsPer1000", below: 1, sweeps: "healthy" },
  ],
});
const scenarioOf = (sweep) => loadScenario(drawBuild(1, campaign.sweeps[sweep], 0).scenario);

describe("a campaign", () => {
  const monitors = ["bedtwin", "always-fine", "always-alarm", "random"].map((monitor) => ({ monitor }));
  const outcomes = [];
  const standingOf = (at) =>
    summarise(
      campaign,
      [monitors[at]],
      outcomes.map((row) => [row[at]]),
      folder,
    );
  const out = {
    write(file, text) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), text);
    },
  };
  beforeAll(async () => {
    const doTask = await buildTasks({ campaign, monitors, timeoutS: 100 });
    for (let task = 0; task < 4; task++) outcomes.push(await doTask(task, out, () => {}));
  });

  it("passes bedtwin's monitor, whose masks fit and whose pause saves time to act", () => {
    const { passed, layers, falsePauses, measures } = standingOf(0);
    expect({ passed, layers, falsePauses }).toEqual({ passed: true, layers: 54, falsePauses: 0 });
    expect(measures.metalIou.value).toBeGreaterThan(0.8);
    expect(measures.warningLayers).toMatchObject({ of: 1, value: expect.toSatisfy((value) => value >= 5) });
  });

  it.each([
    [1, [true, false, false, true, false]],
    [2, [true, false, false, false, false]],
    [3, [true, false, false, false, false]],
  ])("fails the blind monitor number %i", (at, verdicts) => {
    const { passed, criteria } = standingOf(at);
    expect([passed, criteria.map((check) => check.passed)]).toEqual([false, verdicts]);
  });

  it("counts the pauses of a random monitor as false, and builds on past them", () => {
    const { falsePauses, layers, measures } = standingOf(3);
    expect(falsePauses).toBeGreaterThan(3);
    expect([layers, measures.goodBuildsStopped.value]).toEqual([54, 1]);
    expect(measures.hoursSaved.value).toBeLessThan(0);
  });

  it("shows the worst misses in a page that keeps the user's text as text", async () => {
    const page = await campaignReportPage(standingOf(2), campaign, folder);
    expect(page).toContain("&lt;b&gt;small");
    expect(page).toMatch(/bedtwin demo \S+debris-\d\.yaml'? --layer \d+ --observe-only/);
    expect(page).toContain("simulated evidence");
    expect(page).toContain("data:image/jpeg");
  });
});

describe("a trial", () => {
  const rig = new TestPrinter(100);
  const impatient = new TestPrinter(0.5);
  afterAll(() => Promise.all([rig.close(), impatient.close()]));
  const node = (script) => `"${process.execPath}" -e "${script}"`;
  const failureOf = async (on, monitor) => (await on.build(await scenarioOf(0), 8, monitor)).failure;

  it("is replayed exactly by its scenario file, with the operator's actions in it", async () => {
    const trial = await rig.build(await scenarioOf(2), 24, await loadMonitor({}));
    const scenario = await loadScenario(parse(await replayText(trial, "A test.")));
    expect(scenario.actions.map(({ action }) => action)).toContain("exclude-part");
    const replay = new Simulation(scenario, await planBuild(scenario));
    while (!replay.outcome) {
      replay.recoat();
      replay.expose();
    }
    expect(replay.photograph()).toEqual(trial.simulation.photograph());
    expect(assessBuild(trial).collisions).toHaveLength(1);
    expect(replay.truth().map(({ kind }) => kind)).not.toContain("collision");
  });

  const search = async (target, monitor, hours) => {
    // Each build takes an hour by this clock, so the search does not depend on the computer's speed.
    let builds = 0;
    const watch = await loadMonitor({ monitor });
    const counted = (address, stop) => watch(address, stop).finally(() => builds++);
    const searcher = new MistakeSearcher(
      { ...campaign, sweeps: [campaign.sweeps[1]] },
      rig,
      counted,
      () => 3.6e6 * builds,
    );
    const { worstCases } = await searcher.search({ target, number: 0, deadlineMs: 3.6e6 * hours });
    return { ...worstCases[0].mistake, scenario: parse(worstCases[0].text) };
  };

  it("serves a search, which enlarges what is missed and then shrinks its build", async () => {
    const { type, sizeMm, scenario } = await search("miss", "always-fine", 12);
    expect([type, scenario.faults.length]).toEqual(["missed", 1]);
    expect(sizeMm).toBeGreaterThan(4);
  });

  it("serves a search for a healthy build that is stopped", async () => {
    const { type, scenario } = await search("stop", "random", 3);
    expect([type, scenario.faults]).toEqual(["false-pause", undefined]);
  });

  it("gives a command the address alone, and reports its crash in its own words", async () => {
    const monitor = await loadMonitor({
      monitor: node("console.error(process.argv.slice(1).join()); process.exit(3)"),
    });
    expect(await failureOf(rig, monitor)).toMatch(
      /^crashed before its first verdict \(exit code 3: opc\.tcp:\/\/[\d.]+:\d+\)$/,
    );
  });

  it.runIf(process.platform === "linux")(
    "fails a command that never joins, and ends all that it started",
    async () => {
      const file = join(folder, "pid");
      const monitor = await loadMonitor({ monitor: `sleep 100 & echo $! > ${file}; wait; echo {address}` });
      expect(await failureOf(impatient, monitor)).toBe("never joined the printer in 0.5 s");
      const isGone = () => {
        try {
          return readFileSync(`/proc/${readFileSync(file, "utf8").trim()}/stat`, "utf8").includes(") Z");
        } catch {
          return true;
        }
      };
      await vi.waitUntil(isGone, 10_000);
    },
  );

  const nothing = new Uint16Array();
  /** Never looks, never alarms, and reports the same of every frame. */
  const blind =
    (seen, ...orders) =>
    async (address) => {
      const printer = await PrinterClient.connect(address);
      const { build } = await printer.job();
      for (const order of orders) await printer.order(order);
      const report = { judged: true, findings: [], metal: nothing, defects: nothing, ...seen };
      for await (const frame of printer.join())
        await printer.sendVerdict({ ...frame, build, action: "continue", reason: "", seen: report });
      await printer.close();
    };

  it("fails a monitor that covers the bed with small boxes, though the campaign asks for no precision", async () => {
    const findings = Array.from({ length: 256 }, (_, at) => {
      const corner = [5 * (at % 16), 5 * (at >> 4)];
      return { kind: "debris", box: [corner, corner.map((mm) => mm + 2)] };
    });
    const build = assessBuild(await rig.build(await scenarioOf(1), 10, blind({ findings })));
    const checks = checksOf(campaign, [{ ...build, sweep: "healthy" }]);
    expect(
      Object.fromEntries(checks.map(({ criterion, passed }) => [criterion?.measure, passed])),
    ).toMatchObject({
      withinTwoLayers: true,
      falseAlarmsPer1000: true,
      incidentPrecision: false,
    });
  });

  it("gives no credit for blinding the camera, nor for never being able to judge", async () => {
    const { scenario } = drawBuild(1, campaign.sweeps[1], 0);
    scenario.machine.look.sensor.noise = 12;
    scenario.faults.push({ kind: "lost-focus", layer: 10 });
    const monitor = blind({ judged: false }, { action: "set-exposure", exposure: 0.1 });
    const trial = await rig.build(await loadScenario(scenario), 10, monitor);
    const visible = (events) => events.filter((event) => event.kind === "debris" && event.firstVisibleLayer);
    const { faults, tallies } = assessBuild(trial);
    expect([visible(trial.simulation.truth()).length, visible(faults).length]).toEqual([0, 3]);
    expect(tallies.cameraFaultsNoticed).toEqual({ count: 0, of: 1 });
  });

  const misbehaving = (act) => async (address, stop) => {
    const printer = await PrinterClient.connect(address);
    const frame = (await printer.join().next()).value;
    await act(
      printer,
      { ...frame, build: (await printer.job()).build, action: "continue", reason: "" },
      stop,
    );
    await printer.close();
  };

  it("fails a monitor that leaves early, or that gives the operator's orders", async () => {
    const leaving = misbehaving((printer, verdict) => printer.sendVerdict(verdict));
    expect(await failureOf(rig, leaving)).toBe("left after layer 1");
    const usurping = misbehaving(async (printer, verdict) => {
      await printer.order({ action: "exclude-part", part: 1 });
      await printer.sendVerdict(verdict);
    });
    expect(await failureOf(rig, usurping)).toContain('gave the order "exclude-part"');
  });

  it("fails a monitor that hangs", async () => {
    const hanging = misbehaving((printer, verdict, stop) => vi.waitUntil(() => stop.aborted, 60_000));
    expect(await failureOf(impatient, hanging)).toMatch(/^hung before its first verdict|^never joined/);
  });
});
