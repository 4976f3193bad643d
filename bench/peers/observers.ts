// The process in which `bench/observers.ts` keeps its clients, as far from the printer as one computer allows.
import { createConnection } from "node:net";
import { VARIABLES } from "@bedtwin/protocol";
import { tuneHeapForFrames, serveParent } from "@bedtwin/runtime";
import type { CallMethodResult, ClientSession, VariantOptions } from "node-opcua-client";
import { opcua, partsOf, type Visit, visit } from "../../scripts/opcua/visit.ts";

let visits: Visit[] = [];
let readings: Promise<number>[] = [];
let notifications = 0;

/** As a dashboard would: the status, every change of every process value, and the alarms. */
async function subscribe(session: ClientSession): Promise<void> {
  const signals = (await partsOf(session, "ns=1;s=Machine-Monitoring")).filter(
    ({ browseName }) => browseName.name === "AnalogSignal",
  );
  const ids = [
    ...Object.keys(VARIABLES.Status).map((name) => `ns=1;s=Status.${name}`),
    ...signals.map(({ nodeId }) => nodeId),
  ];
  const subscription = await session.createSubscription2({
    requestedPublishingInterval: 100,
    publishingEnabled: true,
  });
  const { Both } = opcua.TimestampsToReturn;
  const values = await subscription.monitorItems(
    ids.map((nodeId) => ({ nodeId })),
    { samplingInterval: 0, queueSize: 100 },
    Both,
  );
  values.on("changed", () => notifications++);
  const filter = opcua.constructEventFilter(["Message", "Severity"]);
  await subscription.monitor(
    { nodeId: "i=2253", attributeId: opcua.AttributeIds.EventNotifier },
    { filter, queueSize: 100 },
    Both,
  );
}

export const observers = {
  async arrive(address: string, count: number): Promise<void> {
    notifications = 0;
    visits = await Promise.all(Array.from({ length: count }, () => visit(address)));
    await Promise.all(visits.map(({ session }) => subscribe(session)));
  },

  /** To be sure of every frame, a client joins. */
  async read(appetite: "values" | "frames" | "every frame"): Promise<void> {
    const join = { dataType: "Boolean", value: true };
    if (appetite === "every frame")
      await Promise.all(visits.map(({ session }) => call(session, "Join", [join])));
    readings = appetite === "values" ? [] : visits.map(({ session }) => readFrames(session));
  },

  /** The least that any client could do: read into one buffer, and look at nothing. */
  drain(port: number, count: number): void {
    const onread = { buffer: Buffer.alloc(2 ** 21), callback: () => true };
    for (let made = 0; made < count; made++) createConnection({ host: "127.0.0.1", port, onread });
  },

  /** Returns what they were sent between them. */
  async leave(): Promise<{ frames: number; notifications: number }> {
    const frames = (await Promise.all(readings)).reduce((sum, count) => sum + count, 0);
    await Promise.all(visits.map(({ close }) => close()));
    return { frames, notifications };
  },
};

/** Returns how many it read before the build ended. */
async function readFrames(session: ClientSession): Promise<number> {
  for (let count = 0, after = 0; ;) {
    const inputs = [after, 5000, 0].map((value) => ({ dataType: "UInt32", value }));
    const { statusCode, outputArguments } = await call(session, "NextFrame", inputs);
    if (statusCode.name === "BadInvalidState") return count;
    if (statusCode.isGood()) [after, count] = [outputArguments![0].value, count + 1];
    else if (statusCode.name !== "BadNoData") throw new Error(`NextFrame answered ${statusCode.name}`);
  }
}

function call(
  session: ClientSession,
  name: string,
  inputArguments: VariantOptions[],
): Promise<CallMethodResult> {
  return session.call({ objectId: "ns=1;s=Monitor", methodId: `ns=1;s=Monitor.${name}`, inputArguments });
}

tuneHeapForFrames();
serveParent(observers);
