import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PrinterClient, Store, printerAddress, watchPrinter } from "@bedtwin/monitor";
import { decodeFrame, encodeFrame, Rectifier, splitSpans } from "@bedtwin/scene";
import { startPrinter, steadyPace } from "@bedtwin/sim-printer";
import { expect, it, onTestFinished, vi } from "vitest";
import { BENCH_TOP, simulate } from "../../sim-printer/test/bench-top.ts";

/** Sees nothing, so every exposure is a gross deviation: the monitor raises alarms, and pauses in layer 3. */
const blind = {
  name: "blind",
  async segment({ width, height }) {
    const cells = { columns: width / 4, rows: height / 4, cellPx: 4 };
    return { metal: new Uint16Array(), cells, defects: new Float32Array(6 * cells.columns * cells.rows) };
  },
};

async function setUp({ scenario, ...options } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "bedtwin-watch-"));
  const store = new Store(folder);
  const printer = await startPrinter(await simulate(scenario), {
    pace: steadyPace(Infinity),
    waitForMonitor: true,
    ...options,
  });
  onTestFinished(async () => {
    await printer.close();
    store.close();
    rmSync(folder, { recursive: true });
  });
  const watch = (more) => watchPrinter({ address: printer.address, store, segmenter: blind, ...more });
  const moments = (id) => store.results(id).map(({ layer, phase }) => `${layer} ${phase}`);
  return { printer, store, watch, moments };
}

const firstLayers = (count) =>
  Array.from({ length: count }, (_, index) => [`${index + 1} recoat`, `${index + 1} exposure`]).flat();
const until = (condition) => vi.waitUntil(condition, 60_000);

it("observes every moment once, keeps each lamp's frame as it came, and acts on nothing", async () => {
  const light = { lamps: [{ azimuthDeg: 0 }, { azimuthDeg: 90 }], framePerLamp: true };
  const scenario = { machine: { ...BENCH_TOP, look: { light } } };
  const { printer, store, watch, moments } = await setUp({ scenario });
  const addResult = vi.spyOn(store, "addResult");
  const { buildId, outcome, job } = await watch({ observeOnly: true });

  expect([outcome, await printer.finished]).toEqual(["completed", "completed"]);
  expect(moments(buildId)).toEqual(firstLayers(10));
  expect(store.results(buildId).map(({ action }) => action)).toContain("pause");
  expect(store.build(buildId)).toMatchObject({ outcome, live: false, printer: { state: "completed" } });
  expect(job).toMatchObject({ name: "pair", layerCount: 10, calibration: BENCH_TOP.camera });

  const twin = await simulate(scenario);
  twin.recoat();
  const taken = twin.photograph().map(({ image }) => Buffer.from(image.data));
  expect(taken).toHaveLength(2);
  expect(addResult.mock.calls[0][2].pictures.map(({ data }) => data)).toEqual(taken);
  expect(taken[0].equals(store.nearestPicture(buildId, { layer: 1, phase: "recoat" }).data)).toBe(true);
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
  const { buildId, job } = await watch({ segmenter });

  const twin = await simulate(scenario);
  twin.recoat();
  const sent = await Promise.all(
    twin.photograph().map((frame) => encodeFrame(frame, twin.plan.machine.look.sensor)),
  );
  for (const lamp of [1, 2]) {
    const kept = store.nearestPicture(buildId, { layer: 1, phase: "recoat", lamp });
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

it("refuses to start a printer whose raw frames would not fit in a message", async () => {
  const camera = { ...BENCH_TOP.camera, widthPx: 5472, heightPx: 3648 };
  await expect(setUp({ scenario: { machine: { ...BENCH_TOP, camera } } })).rejects.toThrow("jpegQuality");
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
  await expect(operator.recoat()).rejects.toMatchObject({ code: "nothing-to-recoat" });
  await expect(operator.excludePart(1.5)).rejects.toMatchObject({ code: "unknown-part" });
  await expect(operator.join().next()).rejects.toMatchObject({ code: "monitor-present" });

  await operator.excludePart(1);
  await operator.setDose(2);
  await operator.replaceBlade();
  expect([...splitSpans(await operator.reference(4)).keys()]).toEqual([2]);
  await operator.resume();
  await operator.close();

  expect(await watching).toMatchObject({ outcome: "completed" });
  expect(store.build(1).printer).toEqual({ state: "completed", reason: "", excluded: [1] });
});

it("leaves the printer paused when it is stopped, and the next monitor carries on without a gap", async () => {
  const { printer, store, watch, moments } = await setUp({ layers: 4 });
  const stop = new AbortController();
  const first = await watch({ signal: stop.signal, onResult: ({ layer }) => layer === 2 && stop.abort() });
  expect(first.outcome).toBeNull();
  await until(() => printer.controller.state === "paused");
  expect(printer.controller.reason).toBe("The monitor disconnected.");
  expect(store.build(first.buildId)).toMatchObject({ outcome: null, live: false });

  expect(await watch()).toMatchObject({ buildId: first.buildId, outcome: "completed" });
  expect(moments(first.buildId)).toEqual(firstLayers(4));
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

it("says so when the printer goes away, and keeps what it saw", async () => {
  const { printer, store, watch, moments } = await setUp();
  const watching = watch({ onStatus: ({ state }) => state === "paused" && void printer.close() });
  await expect(watching).rejects.toMatchObject({ code: "printer-lost" });
  expect(moments(1)).toEqual(firstLayers(3));
  expect(store.build(1)).toMatchObject({ outcome: null, live: false });
});

it("reads addresses as people type them", () => {
  expect(printerAddress(" OPC.TCP://localhost ")).toBe("opc.tcp://localhost:4840");
  for (const text of ["localhost:4840", "http://localhost", "opc.tcp://", "opc.tcp://localhost:99999", ""])
    expect(() => printerAddress(text)).toThrow("is not a printer's address");
});
