import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createConnection } from "node:net";
import { promisify } from "node:util";
import { ownIdentity } from "@bedtwin/protocol";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { opcua } from "../../../scripts/opcua/visit.ts";
import { startPrinter } from "../src/index.ts";
import { simulate } from "./bench-top.ts";
import { connect } from "./client.ts";

let printer;
beforeAll(async () => {
  printer = await startPrinter(await simulate(), { standardModel: false });
});
afterAll(() => printer.close());

it("makes requests past the rate wait, and refuses a flood without holding up another client", async () => {
  const [flooding, other] = [await connect(printer.address), await connect(printer.address)];
  const now = Date.now() + 1000;
  vi.useFakeTimers({ now, toFake: ["Date", "setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const answers = Array.from({ length: 3501 }, () => flooding.read("Job.Name"));
  await expect(answers.pop()).rejects.toThrow("BadServerTooBusy");
  expect(await other.read("Job.Name")).toBe("pair");
  vi.advanceTimersByTime(1000);
  expect(new Set(await Promise.all(answers))).toEqual(new Set(["pair"]));
});

it("refuses a request of too many methods or bytes, and goes on serving", async () => {
  const { session, call, read } = await connect(printer.address);
  const pause = { objectId: "ns=1;s=Operator", methodId: "ns=1;s=Operator.Pause" };
  await expect(session.call(Array(51).fill(pause))).rejects.toThrow("BadTooManyOperations");
  expect(await read("Status.ActionCount")).toBe(0);
  const mask = Buffer.alloc(2 ** 23);
  const report = call("Monitor.Report", "", 1, "recoat", 1, "continue", "", true, [], [], mask, mask);
  await expect(report).rejects.toThrow(/TooLarge/);
  expect(await (await connect(printer.address)).read("Job.Name")).toBe("pair");
});

/** A client with an open channel and a session that it never activates. */
async function halfLoggedIn(fields = {}) {
  const client = opcua.OPCUAClient.create({
    applicationUri: "urn:bedtwin:monitor",
    certificateKeyPairProvider: await ownIdentity("monitor"),
    connectionStrategy: { maxRetry: 0 },
  });
  onTestFinished(() => client.disconnect());
  await client.connect(printer.address);
  const request = new opcua.CreateSessionRequest({ endpointUrl: printer.address, ...fields });
  await promisify(client.performMessageTransaction.bind(client))(request);
  return client;
}

it("keeps no long nonce and no large request of a client that has not logged in", async () => {
  await halfLoggedIn({ clientNonce: randomBytes(128) });
  await expect(halfLoggedIn({ clientNonce: randomBytes(129) })).rejects.toThrow("BadNonceInvalid");
  await expect(halfLoggedIn({ sessionName: "x".repeat(2 ** 21) })).rejects.toThrow(
    /closed|Connection|EPIPE/i,
  );
});

it("closes the oldest connection that has not logged in, and never one that has", async () => {
  const member = await connect(printer.address);
  const oldest = await halfLoggedIn();
  const closed = once(oldest, "close");
  for (let count = 0; count < 160; count++) {
    const socket = createConnection(printer.port, "127.0.0.1").on("error", () => {});
    onTestFinished(() => void socket.destroy());
    await once(socket, "connect");
  }
  await closed;
  expect(await (await connect(printer.address)).read("Job.Name")).toBe("pair");
  expect(await member.read("Job.Name")).toBe("pair");
});
