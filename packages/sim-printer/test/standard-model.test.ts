import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { readGreyImage } from "@bedtwin/scene";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { NODE_REFERENCE, nodeReference } from "../../../scripts/opcua/node-reference.ts";
import { opcua, partsOf } from "../../../scripts/opcua/visit.ts";
import { startPrinter } from "../src/index.ts";
import { simulate } from "./bench-top.ts";
import { connect } from "./client.ts";

const WARP = { faults: [{ kind: "warp", part: 1, fromLayer: 3, umPerLayer: 90 }] };
const TORQUE = "Machine-Monitoring-Health-RecoaterTorque-AnalogSignal";
let printer;

beforeAll(async () => {
  printer = await startPrinter(await simulate());
});
afterAll(() => printer.close());

async function subscribed(session, item, filter) {
  const subscription = await session.createSubscription2({
    requestedPublishingInterval: 50,
    publishingEnabled: true,
  });
  const heard = [];
  const monitored = await subscription.monitor(item, { samplingInterval: 0, queueSize: 100, filter }, 2);
  monitored.on("changed", (news) => heard.push(news));
  return { heard, subscription };
}

async function builtAlone(controller) {
  controller.start();
  while (!controller.cycle.outcome) await once(controller, "change");
}

it("has a reference page that is current; scripts/write-reference.ts writes it", async () => {
  const { session } = await connect(printer.address);
  expect((await readFile(NODE_REFERENCE, "utf8")).replaceAll("\r", "")).toBe(await nodeReference(session));
});

it("lies under Machines, with no id that was merely counted out", async () => {
  const { session } = await connect(printer.address);
  const { references } = await session.browse({
    nodeId: "ns=4;i=1001",
    referenceTypeId: "Organizes",
    resultMask: 63,
  });
  expect(references.map(({ nodeId, typeDefinition }) => `${nodeId} ${typeDefinition}`)).toEqual([
    "ns=1;s=Machine ns=11;i=1005",
  ]);
  const ids = (await partsOf(session, "ns=1;s=Machine")).map(({ nodeId }) => `${nodeId}`);
  expect(ids.filter((id) => !id.startsWith("ns=1;s="))).toEqual([]);
});

it("shows a collision as a torque spike, even at full speed", async () => {
  const simulation = await simulate(WARP);
  const { controller } = printer.load(simulation);
  const { session, read } = await connect(printer.address);
  const { heard } = await subscribed(session, { nodeId: `ns=1;s=${TORQUE}` });
  await vi.waitUntil(() => heard.length > 0, 30_000);
  const signals = () =>
    Promise.all(
      ["Oxygen", "GasFlow", "PlateTemperature"].map((name) =>
        read(`Machine-Monitoring-Process-${name}-AnalogSignal`),
      ),
    );
  const powder = () => read("Machine-Equipment-Feedstock-Powder-RemainingQuantity");
  const [before, filledL] = [await signals(), await powder()];
  await builtAlone(controller);
  const last = await read(TORQUE);
  await vi.waitUntil(() => heard.at(-1).value.value === last, 30_000);

  const torques = heard.map(({ value }) => value.value);
  const { firstLayer } = simulation.truth().find(({ kind }) => kind === "collision");
  expect(torques.findIndex((torque) => torque > 6)).toBe(firstLayer);
  expect(Math.max(...torques.slice(0, 4))).toBeLessThan(1.6);
  const after = await signals();
  expect([after[0] < before[0] - 100, after[1].toFixed(1), after[2] > before[2] + 0.3]).toEqual([
    true,
    "2.5",
    true,
  ]);
  expect(filledL - (await powder())).toBeCloseTo(simulation.powder.suppliedMm3 / 1e6, 2);
});

it("reports the job's progress as OPC 40540 has it, and its last frame as a picture", async () => {
  const { controller } = printer.load(await simulate(), { layers: 4 });
  const { read, call } = await connect(printer.address);
  const states = () =>
    Promise.all(
      ["Monitoring-MachineTool-MachineryItemState", "Production-ActiveProgram-State"].map(
        async (path) => (await read(`Machine-${path}-CurrentState`)).text,
      ),
    );
  expect(await states()).toEqual(["NotExecuting", "Initializing"]);
  await call("Operator.SetDose", 1.25);
  await builtAlone(controller);
  expect(await states()).toEqual(["NotExecuting", "Ended"]);
  expect(await read("Machine-Monitoring-Process-Dose-AnalogSignal")).toBe(125);

  const jobs = "Machine-MachineryBuildingBlocks-JobManagement";
  const [{ jobOrder }] = await read(`${jobs}-JobOrderControl-JobOrderList`);
  expect(jobOrder.jobOrderParameters).toMatchObject([{ ID: "LayersPlanned", value: { value: 4 } }]);
  const [{ jobResponseData }] = await read(`${jobs}-JobOrderResults-JobOrderResponseList`);
  expect(jobResponseData[0].value.value).toMatchObject([
    { currentLayer: 4, identifier: controller.build, state: { stateNumber: 5 } },
  ]);
  expect(await readGreyImage(await read("Camera.Image"))).toMatchObject({ width: 200, height: 160 });
});

it("raises alarms, and retains each until it has ended and been acknowledged", async () => {
  const { controller } = printer.load(await simulate());
  const { session, call, read } = await connect(printer.address);
  const fields = ["ConditionName", "Message", "ActiveState.Id", "AckedState.Id", "Retain", "EventId"];
  const server = { nodeId: "i=2253", attributeId: opcua.AttributeIds.EventNotifier };
  const { heard } = await subscribed(session, server, opcua.constructEventFilter(fields));
  const latest = async (name, expected) => {
    const last = () =>
      heard
        .map((event) => event.map(({ value }) => value?.text ?? value))
        .findLast(([each]) => each === name);
    await expect.poll(() => last()?.slice(1, 5), { timeout: 30_000 }).toEqual(expected);
    return last()[5];
  };
  const acknowledge = async (name, eventId) =>
    (await session.acknowledgeCondition(`ns=1;s=Alarms.${name}`, eventId, "Seen.")).name;

  await call("Monitor.Join", false);
  await call("Monitor.NextFrame", 0, 10_000, 0);
  await call("Monitor.Verdict", controller.build, 1, "recoat", 1, "pause", "A lump.");
  const eventId = await latest("Finding", ["A lump.", true, false, true]);
  expect(await acknowledge("Finding", Buffer.alloc(20))).toBe("BadEventIdUnknown");
  expect(await acknowledge("Finding", eventId)).toBe("Good");
  await latest("Finding", ["A lump.", true, true, true]);
  expect(await read("Status.State")).toBe("paused");

  await call("Operator.Recoat");
  await call("Monitor.NextFrame", 1, 10_000, 0);
  await call("Monitor.Verdict", controller.build, 1, "recoat", 2, "continue", "");
  await call("Operator.Resume");
  await latest("Finding", ["A lump.", false, true, false]);
  expect(
    await acknowledge(
      "Paused",
      await latest("Paused", ["Layer 1 has been spread again.", false, false, true]),
    ),
  ).toBe("Good");
  await latest("Paused", ["Layer 1 has been spread again.", false, true, false]);
});

it("shows the same of two builds that differ only in what no instrument can feel", async () => {
  const { session } = await connect(printer.address);
  const roots = await Promise.all(["ns=1;s=Machine", "ns=1;s=Printer"].map((root) => partsOf(session, root)));
  const variables = roots
    .flat()
    .filter(
      ({ nodeClass, nodeId }) => nodeClass === opcua.NodeClass.Variable && nodeId.value !== "Camera.Image",
    );
  const shown = async (changes) => {
    const { controller } = printer.load(await simulate(changes), { layers: 3 });
    await builtAlone(controller);
    const values = await session.read(variables.map(({ nodeId }) => ({ nodeId })));
    return values.map(({ value }, at) =>
      `${variables[at].nodeId} ${JSON.stringify(value)}`.replaceAll(controller.build, ""),
    );
  };
  const faults = [
    { kind: "debris", layer: 3, at: [30, 10], sizeMm: 3 },
    { kind: "fogging-window", fromLayer: 1 },
    { kind: "bumped-mount", layer: 2 },
    { kind: "streak", fromLayer: 5, atMm: 20 },
  ];
  const healthy = await shown({ seed: 1 });
  expect(healthy.length).toBeGreaterThan(300);
  expect(await shown({ seed: 2, faults })).toEqual(healthy);
});

it("lets nobody write", async () => {
  const { session } = await connect(printer.address);
  const nodes = (await partsOf(session, "ns=1;s=Machine")).filter(
    ({ nodeClass }) => nodeClass === opcua.NodeClass.Variable,
  );
  const ids = [...nodes.map(({ nodeId }) => nodeId), "ns=11;i=6008", "i=2294"];
  const value = { value: { dataType: "String", value: "mine" } };
  const statuses = await session.write(
    ids.map((nodeId) => ({ nodeId, attributeId: opcua.AttributeIds.Value, value })),
  );
  expect(statuses.filter(({ name }) => !["BadUserAccessDenied", "BadNotWritable"].includes(name))).toEqual(
    [],
  );
});
