import { randomBytes } from "node:crypto";
import { ownIdentity, skipRsaSelfTest } from "@bedtwin/protocol";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { MappedMachine } from "../src/sources/mapped/machine.ts";

const FRAME = randomBytes(4200 * 4000);
let server;
let opcua;
let shown = () => FRAME;

beforeAll(async () => {
  skipRsaSelfTest();
  opcua = await import("node-opcua-client");
  opcua.setLogLevel(opcua.LogLevel.Critic);
  const { OPCUAServer } = await import("node-opcua-server");
  const { InMemoryCertificateStore } = await import("node-opcua-common");
  server = new OPCUAServer({
    host: "127.0.0.1",
    hostname: "127.0.0.1",
    port: 0,
    serverInfo: { applicationUri: "urn:bedtwin:printer" },
    securityModes: [opcua.MessageSecurityMode.None],
    securityPolicies: [opcua.SecurityPolicy.None],
    certificateKeyPairProvider: await ownIdentity("printer"),
    serverCertificateManager: new InMemoryCertificateStore(),
    userCertificateManager: new InMemoryCertificateStore(),
  });
  await server.initialize();
  server.endpoints[0].setCertificateProvider(server.getCertificateChainProvider());
  server.engine.addressSpace.getOwnNamespace().addVariable({
    nodeId: "s=Image",
    browseName: "Image",
    dataType: "ByteString",
    minimumSamplingInterval: 100,
    value: { get: () => new opcua.Variant({ dataType: "ByteString", value: shown() }) },
  });
  await server.start();
});
afterAll(() => server.shutdown(0));

async function readImage() {
  const map = { frames: { node: "ns=1;s=Image" }, verdict: {} };
  const machine = await MappedMachine.connect(`opc.tcp://127.0.0.1:${server.endpoints[0].port}`, {}, map);
  onTestFinished(() => machine.close());
  return machine.nodes.readLarge("frames.node", "ns=1;s=Image");
}

it.each([FRAME.length, 2_000_006, 5])(
  "reads a frame of %i bytes from a server whose messages hold 16 MiB",
  async (length) => {
    shown = () => FRAME.subarray(0, length);
    expect(shown().equals(await readImage())).toBe(true);
  },
);

it("gives no frame that changed while it was being read", async () => {
  shown = () => randomBytes(1_500_000);
  expect(await readImage()).toBeUndefined();
});

it("names the cause if a server can send neither a range nor the whole", async () => {
  shown = () => FRAME;
  const { read } = server.engine;
  server.engine.read = async (context, request) =>
    request.nodesToRead[0].indexRange.isEmpty()
      ? read.call(server.engine, context, request)
      : [new opcua.DataValue({ statusCode: opcua.StatusCodes.BadIndexRangeInvalid })];
  await expect(readImage()).rejects.toThrow(/cannot send ns=1;s=Image, which is too large/);
});
