import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  PrinterClient,
  Store,
  loadJudge,
  policySchema,
  printerAddress,
  watchPrinter,
} from "@bedtwin/monitor";
import { decodeFrame, encodeFrame, Rectifier, splitSpans, SURFACE_DEFECTS } from "@bedtwin/scene";
import { startPrinter, steadyPace } from "@bedtwin/sim-printer";
import { expect, it, onTestFinished, vi } from "vitest";
import { doomedMonitor } from "../../monitor/test/doomed-monitor.ts";
import { BENCH_TOP, simulate } from "../../sim-printer/test/bench-top.ts";
import { blind, momentsOf, QUIET, tall } from "./faulty-build.ts";
import { relayTo } from "./relay.ts";

async function setUp({ scenario, ...options } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "bedtwin-watch-"));
  const store = new Store(folder);
  const printer = await startPrinter(await simulate(scenario), {
    pace: steadyPace(Infinity),
    waitForMonitor: true,
    standardModel: false,
    ...options,
  });
  onTestFinished(async () => {
    await printer.close();
    store.close();
    rmSync(folder, { recursive: true });
  });
  const watchAll = async ({ model = blind, policy, ...more } = {}) =>
    watchPrinter({ address: printer.address, store, judge: await loadJudge({ model, policy }), ...more });
  const watch = async (more) => (await watchAll({ once: true, ...more }))[0];
  const moments = (id) => store.results(id).map(({ layer, phase }) => `${layer} ${phase}`);
  return { printer, store, watch, watchAll, moments };
}

const until = (condition) => vi.waitUntil(condition, 60_000);

it("observes every moment once, keeps each lamp's frame as it came, and acts on nothing", async () => {
  const light = { lamps: [{ azimuthDeg: 0 }, { azimuthDeg: 90 }], framePerLamp: true };
  const scenario = { machine: { ...BENCH_TOP, look: { light } } };
  const { printer, store, watch, moments } = await setUp({ scenario });
  const { buildId, outcome, job } = await watch({ observeOnly: true });

  expect([outcome, await printer.finished]).toEqual(["completed", "completed"]);
  expect(moments(buildId)).toEqual(momentsOf(10));
  expect(store.results(buildId).map(({ action }) => action)).toContain("pause");
  expect(store.build(buildId)).toMatchObject({ outcome, live: false, printer: { state: "completed" } });
  expect(job).toMatchObject({ name: "pair", layerCount: 10, calibration: BENCH_TOP.camera });

  const twin = await simulate(scenario);
  twin.recoat();
  const taken = twin.photograph().map(({ image }) => Buffer.from(image.data));
  expect(taken).toHaveLength(2);
  const kept = store.pictures.at(buildId, { layer: 1, phase: "recoat", attempt: 1 });
  expect(kept.map(({ data }, at) => taken[at].equals(data))).toEqual([true, true]);
});

it.each([
  ["grey12", { bits: 12 }],
  ["grey16", { bits: 16 }],
  ["jpeg", { jpegQuality: 70 }],
])("judges %s frames by their pixels, and stores each lamp's bytes as they came", async (format, sensor) => {
  const light = { lamps: [{ azimuthDeg: 0 }, { azimuthDeg: 90 }], framePerLamp: true };
  const scenario = { machine: { ...BENCH_TOP, look: { light, sensor } } };
  const { store, watch } = await setUp({ scenario, layers: 1 });
  const segmenter = { ...blind };
  const segment = vi.spyOn(segmenter, "segment");
  const { buildId, job } = await watch({ model: segmenter });

  const twin = await simulate(scenario);
  twin.recoat();
  const sent = await Promise.all(
    twin.photograph().map((frame) => encodeFrame(frame, twin.plan.machine.look.sensor)),
  );
  for (const lamp of [1, 2]) {
    const kept = store.pictures.nearest(buildId, { layer: 1, phase: "recoat", lamp });
    expect([kept.format, Buffer.compare(kept.data, sent[lamp - 1].data)]).toEqual([format, 0]);
  }
  const bed = new Rectifier(job.calibration, job.grid).rectify(await decodeFrame(sent[0]));
  expect(Buffer.compare(segment.mock.calls[0][0].data, bed.data)).toBe(0);
});

it("cannot judge a frame that is cut short, and carries on", async () => {
  const { printer, store, watch } = await setUp({ layers: 1 });
  const { simulation } = printer.controller.cycle;
  const image = { width: 200, height: 160, data: new Uint8Array(500) };
  vi.spyOn(simulation, "photograph").mockReturnValueOnce([
    { layer: 1, phase: "recoat", attempt: 1, lamp: 1, image },
  ]);
  const { buildId } = await watch();
  expect(store.results(buildId)).toMatchObject([
    { judged: false, reason: expect.stringContaining("has 500 bytes") },
    { judged: true },
  ]);
});

it("pauses the printer, shows that in the store, and follows an operator's orders", async () => {
  const { printer, store, watch } = await setUp();
  const watching = watch();
  await until(() => store.build(1)?.printer.state === "paused");
  const operator = await PrinterClient.connect(printer.address);
  expect(await operator.status()).toMatchObject({
    state: "paused",
    layer: 3,
    phase: "exposure",
    layersBuilt: 3,
  });
  await expect(operator.order({ action: "recoat" })).rejects.toMatchObject({ code: "nothing-to-recoat" });
  await expect(operator.order({ action: "exclude-part", part: 1.5 })).rejects.toMatchObject({
    code: "unknown-part",
  });
  await expect(operator.join().next()).rejects.toMatchObject({ code: "monitor-present" });

  await operator.order({ action: "exclude-part", part: 1 });
  await operator.order({ action: "set-dose", dose: 2 });
  await operator.order({ action: "replace-blade" });
  await operator.order({ action: "set-exposure", exposure: 1.1 });
  expect([...splitSpans(await operator.reference(4)).keys()]).toEqual([2]);
  await operator.order({ action: "resume" });
  await operator.close();

  expect(await watching).toMatchObject({ outcome: "completed" });
  expect(store.build(1).printer).toEqual({
    state: "completed",
    reason: "",
    excluded: [1],
    dose: 2,
    exposure: 1.1,
  });
  expect(store.operatorActions(1)).toMatchObject([
    { layer: 3, action: "exclude-part", part: 1, dose: null },
    { action: "set-dose", part: null, dose: 2 },
    { action: "replace-blade" },
    { action: "set-exposure" },
    { action: "resume", part: null },
  ]);
  expect(store.operatorActions(1)[0].at > store.build(1).startedAt).toBe(true);
});

it("records once what a scenario's operator did, and what was done while no monitor watched", async () => {
  const actions = [
    { layer: 1, action: "set-dose", dose: 1.5 },
    { layer: 4, action: "recoat" },
    { layer: 4, action: "abort" },
    { layer: 4, action: "replace-blade" },
  ];
  const { printer, store, watch } = await setUp({ scenario: { actions } });
  printer.controller.once("join", () => printer.controller.obey({ action: "pause" }));
  const stop = new AbortController();
  const first = watch({ policy: QUIET, signal: stop.signal });
  await until(() => store.operatorActions(1).length === 1);
  stop.abort();
  await first;
  printer.controller.obey({ action: "resume" });
  await watch({ policy: QUIET });
  expect(store.operatorActions(1).map(({ layer, action }) => `${layer} ${action}`)).toEqual([
    "0 pause",
    "0 resume",
    "1 set-dose",
    "4 recoat",
    "4 abort",
  ]);
});

it("leaves the printer paused when it is stopped, and the next monitor carries on without a gap", async () => {
  const { printer, store, watch, moments } = await setUp({ layers: 4 });
  const stop = new AbortController();
  const first = await watch({ signal: stop.signal, onResult: ({ layer }) => layer === 2 && stop.abort() });
  expect(first.outcome).toBeNull();
  await until(() => printer.controller.state === "paused");
  expect(printer.controller.reason).toBe("The monitor disconnected.");
  expect(store.build(first.buildId)).toMatchObject({ outcome: null, live: false });

  expect(await watch({ policy: QUIET })).toMatchObject({ buildId: first.buildId, outcome: "completed" });
  expect(moments(first.buildId)).toEqual(momentsOf(4));
});

it("joins a build that is under way, and ends when it is aborted", async () => {
  const { printer, watch, moments } = await setUp({ waitForMonitor: false, pace: steadyPace(5) });
  const { controller } = printer;
  await new Promise((resolve) =>
    controller.on("change", () => {
      if (controller.feed.lastSequence === 5 && controller.state === "building")
        resolve(controller.pause("Wait."));
    }),
  );
  const { buildId, outcome } = await watch({ onResult: () => controller.act({ action: "abort" }) });
  expect([outcome, moments(buildId)]).toEqual(["stopped", ["3 recoat"]]);
});

it("outlasts a dropped socket and a restarted printer, and goes on to the next job", async () => {
  const { printer, store, watchAll, moments } = await setUp();
  const [second, third] = [await setUp({ layers: 2 }), await setUp({ layers: 2 })];
  const relay = await relayTo(printer);
  const stop = new AbortController();
  const notes = [];
  const watching = watchAll({
    address: relay.address,
    policy: QUIET,
    signal: stop.signal,
    onNote: (note) => notes.push(note),
    onResult({ layer, phase }) {
      // The result is stored, and its verdict has yet to go.
      if (layer === 3 && phase === "recoat") relay.cut();
      if (layer !== 5) return;
      relay.printer = second.printer;
      relay.cut();
    },
  });
  await until(() => store.build(2)?.outcome);
  relay.printer = third.printer;
  await until(() => store.build(3)?.outcome);
  stop.abort();

  expect((await watching).map(({ outcome }) => outcome)).toEqual([null, "completed", "completed"]);
  expect([1, 2, 3].map(moments)).toEqual([momentsOf(5).slice(0, -1), momentsOf(2), momentsOf(2)]);
  expect(store.operatorActions(1)).toEqual([]);
  expect(notes.join(" ")).toMatch(/Lost the printer.*is back.*Lost the printer.*another run.*next job/);
});

it("lists the frames that the printer let go of while an observer's line was down", async () => {
  const { printer, store, watch, moments } = await setUp({ scenario: { parts: tall(135) } });
  const { cycle } = printer.controller;
  const relay = await relayTo(printer);
  const { missed } = await watch({
    address: relay.address,
    observeOnly: true,
    onResult({ layer, phase }) {
      if (layer !== 1 || phase !== "recoat") return;
      relay.isOpen = () => cycle.outcome;
      relay.cut();
    },
  });
  expect(moments(1)).toEqual(momentsOf(135));
  expect(missed.at(-1)).toEqual({ layer: 7, phase: "exposure", attempt: 1 });
  expect(store.results(1).filter(({ fault }) => fault === "no frame came")).toMatchObject(missed);
});

it("gets a frame that is larger than any message, byte for byte", async () => {
  const camera = { ...BENCH_TOP.camera, widthPx: 3000, heightPx: 3000 };
  const scenario = { machine: { ...BENCH_TOP, camera, look: { sensor: { bits: 16 } } } };
  const { printer } = await setUp({ scenario });
  const samples = new Uint16Array(randomBytes(2 * 3000 * 3000).buffer);
  const image = { width: 3000, height: 3000, data: new Uint8Array() };
  vi.spyOn(printer.controller.cycle.simulation, "photograph").mockReturnValue([
    { layer: 1, phase: "recoat", attempt: 1, lamp: 1, image, samples },
  ]);
  const client = await PrinterClient.connect(printer.address);
  const { value: shot } = await client.join().next();
  expect(Buffer.compare(shot.pictures[0].data, Buffer.from(samples.buffer))).toBe(0);
  expect(await client.status()).toMatchObject({ layer: 1 });
  await client.close();
});

it("has stored every verdict that it sent when it is killed or cannot write, and carries on", async () => {
  const { printer, store, watch, moments } = await setUp({ layers: 10 });
  const { controller } = printer;
  const judge = controller.judge.bind(controller);
  const unstored = [];
  const judged = vi.spyOn(controller, "judge").mockImplementation((client, verdict) => {
    if (!store.result(1, verdict)) unstored.push(verdict);
    judge(client, { ...verdict, action: "continue" });
  });
  expect(await doomedMonitor(printer.address, store.folder, { killAfter: 4 })).toMatchObject({
    ending: "SIGKILL",
  });
  await until(() => controller.state === "paused");
  expect(judged.mock.calls.length).toBeGreaterThanOrEqual(3);

  vi.spyOn(store, "addResult").mockImplementationOnce(() => {
    throw new Error("The disk is full.");
  });
  await expect(watch()).rejects.toThrow("The disk is full.");
  await until(() => controller.state === "paused");
  expect(await watch()).toMatchObject({ buildId: 1, outcome: "completed" });
  expect([moments(1), unstored]).toEqual([momentsOf(10), []]);
});

it("holds the printer for a recoat that wants confirming, and the operator decides", async () => {
  const { printer, store, watch } = await setUp({ layers: 3 });
  const { controller } = printer;
  let isDirty = true;
  const model = {
    name: "sees debris",
    async segment(image, phase) {
      const found = await blind.segment(image);
      const { columns, rows } = found.cells;
      for (const row of isDirty && phase === "recoat" ? [3, 4, 5] : []) {
        const first = (SURFACE_DEFECTS.indexOf("debris") * rows + row) * columns + 3;
        found.defects.fill(1, first, first + 3);
      }
      return found;
    },
  };
  const policy = policySchema.parse({
    confirm: ["recoat"],
    rules: { debris: "recoat", deviation: "continue" },
  });
  const watching = watch({ model, policy });
  const operator = await PrinterClient.connect(printer.address);
  const heldAt = (layer) =>
    until(() => store.build(1)?.printer.state === "paused" && store.build(1).lastLayer === layer);

  await heldAt(1);
  expect([controller.cycle.moment.attempt, controller.reason]).toEqual([
    1,
    expect.stringContaining("If you agree"),
  ]);
  isDirty = false;
  await operator.order({ action: "recoat" });
  await until(() => store.results(1).length === 2);
  await operator.order({ action: "resume" });
  await operator.close();
  expect(await watching).toMatchObject({ outcome: "completed" });
  expect(store.operatorActions(1).map(({ action }) => action)).toEqual(["recoat", "resume"]);
  expect(store.results(1).map(({ judged }) => judged)).toEqual(Array(7).fill(true));
});

it("rectifies by its own calibration, and refuses one for another camera", async () => {
  const { store, watch } = await setUp({ layers: 1 });
  const calibration = { ...BENCH_TOP.camera, distortion: 0.1 };
  await expect(watch({ calibration: { ...calibration, widthPx: 640 } })).rejects.toThrow("frames of 640×160");
  const model = { ...blind };
  const segment = vi.spyOn(model, "segment");
  const { job } = await watch({ calibration, model });
  const frame = await decodeFrame(store.pictures.nearest(1, { layer: 1, phase: "recoat" }));
  expect(
    Buffer.compare(segment.mock.calls[0][0].data, new Rectifier(calibration, job.grid).rectify(frame).data),
  ).toBe(0);
});

it("reads addresses as people type them", () => {
  expect(printerAddress(" OPC.TCP://localhost ")).toBe("opc.tcp://localhost:4840");
  for (const text of ["localhost:4840", "http://localhost", "opc.tcp://", "opc.tcp://localhost:99999", ""])
    expect(() => printerAddress(text)).toThrow("is not a printer's address");
});
