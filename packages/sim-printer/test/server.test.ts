import { createServer } from "node:net";
import { once } from "node:events";
import { METHODS, VARIABLES, skipRsaSelfTest } from "@bedtwin/scene";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startPrinter, steadyPace } from "../src/index.ts";
import { simulate } from "./bench-top.ts";

// These tests use node-opcua's own client and spell every node id out, as another program would.
skipRsaSelfTest();
const { AttributeIds, OPCUAClient } = await import("node-opcua-client");
const { InMemoryCertificateKeyPairProvider } = await import("node-opcua-common");

const FAULTS = [{ kind: "debris", layer: 1, at: [30, 10], sizeMm: 3 }];
const pace = steadyPace(Infinity);
let printer;
let client;
let session;

beforeAll(async () => {
  printer = await startPrinter(await simulate({ faults: FAULTS }), { pace, waitForMonitor: true });
  const certificateKeyPairProvider = new InMemoryCertificateKeyPairProvider();
  await certificateKeyPairProvider.ensureCertificateExists({
    subject: "/CN=t",
    applicationUri: "urn:t",
    dns: [],
  });
  client = OPCUAClient.create({
    applicationUri: "urn:t",
    certificateKeyPairProvider,
    connectionStrategy: { maxRetry: 0 },
  });
  await client.connect(printer.address);
  session = await client.createSession();
});

afterAll(async () => {
  await client.disconnect();
  await printer.close();
});

const read = async (name) => (await session.read({ nodeId: `ns=1;s=${name}` })).value.value;

async function call(name, ...typed) {
  const { statusCode, outputArguments } = await session.call({
    objectId: `ns=1;s=${name.split(".")[0]}`,
    methodId: `ns=1;s=${name}`,
    inputArguments: typed.map(([dataType, value]) => ({ dataType, value })),
  });
  return statusCode.isGood() ? outputArguments.map(({ value }) => value) : statusCode.name;
}

async function nodesUnder(nodeId) {
  const { references } = await session.browse({ nodeId, referenceTypeId: "HasComponent", resultMask: 63 });
  const below = await Promise.all(references.map((child) => nodesUnder(child.nodeId)));
  return [...references, ...below.flat()];
}

it("listens on loopback alone", () => {
  expect(printer.address).toMatch(/^opc\.tcp:\/\/127\.0\.0\.1:\d+$/);
});

it("gives a monitor the camera's very pixels, and takes each verdict once", async () => {
  const twin = await simulate({ faults: FAULTS });
  twin.recoat();
  const [{ image }] = twin.photograph();
  const build = await read("Job.Build");

  expect(await call("Monitor.NextFrame", ["UInt32", 0], ["UInt32", 10], ["UInt32", 0])).toBe("BadNoData");
  expect(await call("Monitor.Join", ["Boolean", false])).toEqual([0, 1]);
  const frame = await call("Monitor.NextFrame", ["UInt32", 0], ["UInt32", 10_000], ["UInt32", 0]);
  expect(frame.slice(0, 10)).toEqual([1, build, 1, "recoat", 1, 1, 1, 200, 160, "grey"]);
  expect(frame[10].equals(image.data)).toBe(true);
  expect(frame[11].equals(new Uint8Array(twin.plan.reference(1).slice().buffer))).toBe(true);
  expect(await read("Status.AwaitingVerdict")).toBe(true);

  const moment = [
    ["String", build],
    ["UInt32", 1],
    ["String", "recoat"],
    ["UInt32", 1],
  ];
  const verdict = (action) => call("Monitor.Verdict", ...moment, ["String", action], ["String", "A lump."]);
  expect(await verdict("panic")).toBe("BadOutOfRange");
  expect(await verdict("pause")).toEqual([]);
  expect(await verdict("continue")).toBe("BadSequenceNumberInvalid");
  expect([await read("Status.State"), await read("Status.Reason")]).toEqual(["paused", "A lump."]);
});

it("holds the protocol's nodes, and nothing about faults or the seed", async () => {
  const nodes = await nodesUnder("ns=1;s=Printer");
  const variables = Object.entries(VARIABLES).flatMap(([group, fields]) =>
    Object.keys(fields).map((name) => `${group}.${name}`),
  );
  expect(nodes.map(({ nodeId }) => nodeId.value).toSorted()).toEqual(
    [...Object.keys(VARIABLES), "Monitor", "Operator", ...variables, ...Object.keys(METHODS)].toSorted(),
  );
  expect(String(await Promise.all(variables.map(read)))).not.toMatch(/987654321|debris/);
});

it("refuses to let a variable be written", async () => {
  const status = await session.write({
    nodeId: "ns=1;s=Status.State",
    attributeId: AttributeIds.Value,
    value: { value: { dataType: "String", value: "building" } },
  });
  expect(status.name).toBe("BadUserAccessDenied");
});

it("refuses values that make no sense, each by its own code", async () => {
  for (const dose of [-1, 6, NaN])
    expect(await call("Operator.SetDose", ["Double", dose])).toBe("BadOutOfRange");
  for (const layer of [0, 11]) expect(await call("Job.Reference", ["UInt32", layer])).toBe("BadOutOfRange");
  expect(await call("Operator.ExcludePart", ["UInt32", 9])).toBe("BadNotFound");
  expect(await call("Operator.ExcludePart")).toBe("BadArgumentsMissing");
});

it("tells a subscriber of the end, and then takes no more orders", async () => {
  const subscription = await session.createSubscription2({
    requestedPublishingInterval: 50,
    publishingEnabled: true,
  });
  const item = await subscription.monitor(
    { nodeId: "ns=1;s=Status.State", attributeId: AttributeIds.Value },
    { samplingInterval: 50 },
    2,
  );
  const states = [];
  item.on("changed", ({ value }) => states.push(value.value));
  expect(await call("Operator.Abort")).toEqual([]);
  await vi.waitUntil(() => states.includes("stopped"), 30_000);
  await subscription.terminate();
  expect(await call("Operator.Resume")).toBe("BadInvalidState");
});

it("names a busy port", async () => {
  const occupant = createServer().listen(0, "127.0.0.1");
  await once(occupant, "listening");
  const { port } = occupant.address();
  await expect(startPrinter(await simulate(), { pace, port })).rejects.toThrow(`Port ${port} is in use`);
  occupant.close();
});
