import { once } from "node:events";
import { createServer, Socket } from "node:net";
import { crc32 } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { startPrinter } from "../src/index.ts";
import { BENCH_TOP, simulate } from "./bench-top.ts";
import { connect } from "./client.ts";

const FAULTS = [{ kind: "debris", layer: 1, at: [30, 10], sizeMm: 3 }];
const notes = [];
let printer;

beforeAll(async () => {
  const jobs = { other: () => simulate({ name: "other" }), broken: "gone.yaml" };
  printer = await startPrinter(await simulate(), {
    standardModel: false,
    jobs,
    onNote: (note) => notes.push(note),
  });
});
afterAll(() => printer.close());

/** A client of a fresh build, which waits for it to join. */
async function building(changes, options, clientOptions) {
  const { controller, finished } = printer.load(await simulate(changes), options);
  return { ...(await connect(printer.address, clientOptions)), controller, finished };
}

const momentOf = ({ Build, Layer, Phase, Attempt }) => [Build, Layer, Phase, Attempt];

it("listens on loopback alone", () => {
  expect(printer.address).toBe(`opc.tcp://127.0.0.1:${printer.port}`);
});

it("gives a monitor the camera's very pixels, and takes each verdict once", async () => {
  const { call, read } = await building({ faults: FAULTS });
  const twin = await simulate({ faults: FAULTS });
  twin.recoat();
  const [{ image }] = twin.photograph();

  expect(await call("Monitor.NextFrame", 0, 10, 0)).toBe("BadNoData");
  expect(await call("Monitor.Join", false)).toEqual({ After: 0, Oldest: 1 });
  const frame = await call("Monitor.NextFrame", 0, 10_000, 0);
  const named = [1, await read("Job.Build"), 1, "recoat", 1, 1, 1, 200, 160, "grey"];
  expect(Object.values(frame).slice(0, 10)).toEqual(named);
  expect([frame.Pixels.equals(image.data), frame.Crc32]).toEqual([true, crc32(image.data)]);
  expect(frame.Reference.equals(new Uint8Array(twin.plan.reference(1).slice().buffer))).toBe(true);
  expect(await read("Status.AwaitingVerdict")).toBe(true);

  const verdict = (action) => call("Monitor.Verdict", ...momentOf(frame), action, "A lump.");
  expect(await verdict("panic")).toBe("BadOutOfRange");
  expect(await verdict("pause")).toEqual({});
  expect(await verdict("continue")).toBe("BadSequenceNumberInvalid");
  expect([await read("Status.State"), await read("Status.Reason")]).toEqual(["paused", "A lump."]);
});

it("takes a report of what was seen, unless it makes no sense", async () => {
  const { call, controller } = await building();
  const heard = once(controller, "verdict");
  await call("Monitor.Join", false);
  const frame = await call("Monitor.NextFrame", 0, 10_000, 0);
  const report = (kinds, boxes, ...spans) =>
    call(
      "Monitor.Report",
      ...momentOf(frame),
      "alarm",
      "",
      true,
      kinds,
      boxes,
      Buffer.from(Uint16Array.from(spans).buffer),
      null,
    );
  const senseless = [
    [["smudge"], [0, 0, 1, 1]],
    [["debris"], [0, 0, 1]],
    [["debris"], [2, 0, 1, 1]],
    [["debris"], [0, 0, NaN, 1]],
    [[], [], 0, 5, 9],
    [[], [], 0, 5, 121, 1],
    [[], [], 3, 5, 9, 1, 2, 5, 9, 1],
  ];
  for (const inputs of senseless) expect(await report(...inputs), `${inputs}`).toBe("BadOutOfRange");
  expect(await report(["debris"], [1, 2, 3, 4], 0, 5, 9, 1)).toEqual({});
  expect((await heard)[0].seen).toEqual({
    judged: true,
    findings: [
      {
        kind: "debris",
        box: [
          [1, 2],
          [3, 4],
        ],
      },
    ],
    metal: Uint16Array.of(0, 5, 9, 1),
    defects: new Uint16Array(),
  });
});

describe("a frame too large for one message", () => {
  /** The printer serves whatever the camera gives it, so noise will do, and costs nothing to draw. */
  async function withFrame(side, clientOptions) {
    const simulation = await simulate({ machine: { ...BENCH_TOP, look: { sensor: { bits: 16 } } } });
    const samples = new Uint16Array(side * side);
    for (let at = 0; at < samples.length; at++) samples[at] = Math.imul(at, at + 2_654_435_761) >>> 11;
    const image = { width: side, height: side, data: new Uint8Array(samples.length) };
    simulation.photograph = () => [{ layer: 1, phase: "recoat", attempt: 1, lamp: 1, image, samples }];
    printer.load(simulation);
    const client = await connect(printer.address, clientOptions);
    await client.call("Monitor.Join", false);
    return { ...client, bytes: Buffer.from(samples.buffer), reference: simulation.reference(1) };
  }

  async function whole(call, frame, field, maxBytes) {
    const chunks = [frame[field] ?? Buffer.alloc(0)];
    for (
      let offset = chunks[0].length;
      offset < frame[`${field.replace(/s$/, "")}Bytes`];
      offset += chunks.at(-1).length
    )
      chunks.push((await call("Monitor.ReadChunk", frame.Sequence, field, offset, maxBytes)).Data);
    return chunks;
  }

  it.each([
    ["a client limited to 1 MiB", 2000, { transportSettings: { maxMessageSize: 2 ** 20 } }, 0, 8],
    [
      "a client limited to 16 chunks",
      2000,
      { transportSettings: { maxChunkCount: 16, receiveBufferSize: 65_536, sendBufferSize: 65_536 } },
      0,
      8,
    ],
    ["a client that states its limit", 1000, {}, 500_000, 5],
    ["any client, above 16 MiB", 3000, {}, 0, 2],
  ])("reaches %s", async (_, side, options, maxBytes, chunkCount) => {
    const { call, read, bytes } = await withFrame(side, options);
    const frame = await call("Monitor.NextFrame", 0, 10_000, maxBytes);
    const chunks = await whole(call, frame, "Pixels", maxBytes);
    expect([chunks.length, Buffer.concat(chunks).equals(bytes), frame.Crc32]).toEqual([
      chunkCount,
      true,
      crc32(bytes),
    ]);
    expect(await read("Status.AwaitingVerdict")).toBe(true);
  });

  it("is sent uncopied, wherever a piece of it ends among the transport's chunks", async () => {
    const transportSettings = { receiveBufferSize: 8192, sendBufferSize: 8192 };
    const { call, bytes } = await withFrame(100, { transportSettings });
    const write = vi.spyOn(Socket.prototype, "write");
    onTestFinished(() => write.mockRestore());
    expect((await call("Monitor.NextFrame", 0, 10_000, 0)).Pixels.equals(bytes)).toBe(true);
    const shared = write.mock.calls.filter(([piece]) => piece.buffer === bytes.buffer);
    expect(Buffer.concat(shared.map(([piece]) => piece)).equals(bytes)).toBe(true);
    const lengths = [4095, 4096, ...Array.from({ length: 120 }, (_, at) => 8073 + at)];
    const answers = await Promise.all(
      lengths.map((length) => call("Monitor.ReadChunk", 1, "Pixels", 7, length)),
    );
    expect(lengths.filter((length, at) => !answers[at].Data.equals(bytes.subarray(7, 7 + length)))).toEqual(
      [],
    );
  });

  it("is refused twice in one answer, which would pass the client's limit", async () => {
    const { call, session } = await withFrame(1000, { transportSettings: { maxMessageSize: 2 ** 20 } });
    const inputArguments = [0, 10_000, 0].map((value) => ({ dataType: "UInt32", value }));
    const ask = { objectId: "ns=1;s=Monitor", methodId: "ns=1;s=Monitor.NextFrame", inputArguments };
    await expect(session.call([ask, ask])).rejects.toThrow("BadTcpMessageTooLarge");
    expect((await call("Monitor.NextFrame", 0, 0, 0)).Sequence).toBe(1);
  });

  it("has its reference in chunks too, and no more than there is", async () => {
    const { call, reference } = await withFrame(20);
    const frame = await call("Monitor.NextFrame", 0, 10_000, 100);
    const chunks = await whole(call, frame, "Reference", 100);
    expect([chunks[0].length, Buffer.concat(chunks)]).toEqual([100, Buffer.from(reference.slice().buffer)]);
    expect(await call("Monitor.ReadChunk", 1, "Pixels", 801, 0)).toBe("BadOutOfRange");
    expect(await call("Monitor.ReadChunk", 1, "Truth", 0, 0)).toBe("BadOutOfRange");
    for (const sequence of [0, 2])
      expect(await call("Monitor.ReadChunk", sequence, "Pixels", 0, 0)).toBe("BadDataUnavailable");
  });
});

it("keeps the last frames for a client that was cut off by a restart", async () => {
  const { call, controller, finished } = await building({}, { layers: 2 });
  await call("Monitor.Join", true);
  await vi.waitUntil(() => controller.state === "completed", 30_000);
  let isFinished = false;
  void finished.then(() => (isFinished = true));
  await printer.restart(1);

  const again = await connect(printer.address);
  expect(await again.call("Monitor.Join", true)).toEqual({ After: 3, Oldest: 1 });
  expect(await again.call("Monitor.NextFrame", 0, 0, 0)).toMatchObject({ Sequence: 1, Layer: 1 });
  expect(isFinished).toBe(false);
  await again.close();
  expect(await finished).toBe("completed");
});

it("lets a monitor work the camera", async () => {
  const { call, read } = await building();
  const stranger = await connect(printer.address);
  expect(await call("Camera.SetMode", "sometimes")).toBe("BadOutOfRange");
  expect(await call("Camera.SetSize", 201, 160)).toBe("BadOutOfRange");
  await call("Camera.SetMode", "triggered");
  await call("Camera.SetSize", 180, 150);
  await call("Camera.SetExposure", 0.5);
  await call("Monitor.Join", false);
  await vi.waitUntil(() => read("Status.AwaitingVerdict"), 30_000);
  expect(await read("Status.LastFrame")).toBe(0);
  expect(await stranger.call("Camera.Close")).toBe("BadLocked");
  await call("Camera.Close");
  expect([await read("Camera.IsOpen"), await call("Camera.Trigger")]).toEqual([false, "BadOutOfService"]);
  await call("Camera.Open");
  expect(await call("Camera.Trigger")).toEqual({ After: 0 });
  expect(await call("Monitor.NextFrame", 0, 0, 0)).toMatchObject({
    Layer: 1,
    Width: 180,
    PixelBytes: 180 * 150,
  });
  expect([
    await read("Calibration.WidthPx"),
    await read("Camera.Exposure"),
    [...(await read("Log.Exposures"))],
  ]).toEqual([180, 0.5, [0.5]]);
});

it("starts a job that is on offer, but not in place of a running one", async () => {
  const { call, read, finished } = await building();
  expect(await read("Job.Available")).toEqual(["other", "broken"]);
  for (const name of ["demo", "../job.yaml", "constructor"])
    expect(await call("Job.Select", name)).toBe("BadNoMatch");
  expect(await call("Job.Select", "broken")).toBe("BadConfigurationError");
  expect(notes).toEqual([expect.stringContaining("gone.yaml does not exist")]);

  const { Build } = await call("Job.Select", "other");
  expect([await read("Job.Name"), await read("Job.Build")]).toEqual(["other", Build]);
  expect(await finished).toBe("stopped");
  await call("Monitor.Join", false);
  const frame = await call("Monitor.NextFrame", 0, 10_000, 0);
  expect(await call("Job.Select", "other")).toBe("BadRequestNotAllowed");
  await call("Operator.Abort");
  expect(await call("Job.Select", "other")).toBe("BadRequestNotAllowed");
  await call("Monitor.Verdict", ...momentOf(frame), "continue", "");
  expect(await call("Monitor.NextFrame", 1, 0, 0)).toBe("BadInvalidState");
  expect((await call("Job.Select", "other")).Build).toMatch(new RegExp(`^(?!${Build})[\\da-f-]{36}$`));
});

it("refuses values that make no sense, each by its own code", async () => {
  const { call } = await building();
  for (const dose of [-1, 6, NaN]) expect(await call("Operator.SetDose", dose)).toBe("BadOutOfRange");
  for (const layer of [0, 11]) expect(await call("Job.Reference", layer)).toBe("BadOutOfRange");
  expect(await call("Camera.SetExposure", 0)).toBe("BadOutOfRange");
  expect(await call("Operator.ExcludePart", 9)).toBe("BadNotFound");
  expect(await call("Operator.ExcludePart")).toBe("BadArgumentsMissing");
});

it("tells a subscriber of every layer at full speed and of the end, and then takes no more orders", async () => {
  const link = [{ kind: "bad-status", layer: 10, phase: "exposure", seconds: 0.01 }];
  const { call, session, controller } = await building({ link });
  const subscription = await session.createSubscription2({
    requestedPublishingInterval: 50,
    publishingEnabled: true,
  });
  const heard = { State: [], Layer: [] };
  for (const [name, values] of Object.entries(heard)) {
    const settings = { samplingInterval: 0, queueSize: 100 };
    const item = await subscription.monitor({ nodeId: `ns=1;s=Status.${name}` }, settings, 2);
    item.on("changed", ({ value, statusCode }) => {
      // node-opcua sends the first value twice.
      if (values.length !== 1 || values[0] !== value.value) values.push(value.value ?? statusCode.name);
    });
    await vi.waitUntil(() => values.length > 0, 30_000);
  }
  controller.start();
  await vi.waitUntil(() => heard.State.includes("completed"), 30_000);
  expect(heard).toEqual({
    State: ["building", "BadCommunicationError", "completed"],
    Layer: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, "BadCommunicationError", 10],
  });
  expect(await call("Operator.Resume")).toBe("BadInvalidState");
});

it("names a busy port", async () => {
  const occupant = createServer().listen(0, "127.0.0.1");
  await once(occupant, "listening");
  const { port } = occupant.address();
  await expect(startPrinter(await simulate(), { port, standardModel: false })).rejects.toThrow(
    `Port ${port} is in use`,
  );
  occupant.close();
});
