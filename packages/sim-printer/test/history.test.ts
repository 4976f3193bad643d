import { once } from "node:events";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { opcua } from "../../../scripts/opcua/visit.ts";
import { startPrinter } from "../src/index.ts";
import { entriesIn } from "../src/opcua/standard/history-range.ts";
import { simulate } from "./bench-top.ts";
import { connect } from "./client.ts";

const SERVER = "i=2253";
const FIELDS = ["EventType", "ConditionName", "AckedState.Id", "Retain", "Time", "EventId"];
const ALARMS_ONLY = opcua.constructEventFilter(FIELDS, opcua.ofType("AlarmConditionType"));
const EVER = { startTime: new Date(1000), endTime: new Date(Date.now() + 1e9), returnBounds: false };
let printer;

beforeAll(async () => {
  printer = await startPrinter(await simulate(), { layers: 4 });
});
afterAll(() => printer.close());

async function historyRead(session, nodeId, historyReadDetails, continuationPoint?) {
  const request = { nodesToRead: [{ nodeId, continuationPoint }], historyReadDetails, timestampsToReturn: 0 };
  return (await session.historyRead(new opcua.HistoryReadRequest(request))).results[0];
}

async function listen(session) {
  const subscription = await session.createSubscription2({
    requestedPublishingInterval: 50,
    publishingEnabled: true,
  });
  const item = await subscription.monitor({ nodeId: SERVER, attributeId: 12 }, { filter: ALARMS_ONLY }, 2);
  const heard = [];
  item.on("changed", (fields) => heard.push(fields.map(({ value }) => value)));
  return { heard, id: subscription.subscriptionId, itemId: item.monitoredItemId };
}

// The rows are those of the table of bounding values in OPC UA Part 11.
it.each([
  [0, 5, false, [0, 2, 3]],
  [0, 5, true, [0, 2, 3, 5]],
  [1, 4, true, [0, 2, 3, 5]],
  [5, 0, false, [5, 3, 2]],
  [4, 1, true, [5, 3, 2, 0]],
  [-1, 5, true, ["none", 0, 2, 3, 5]],
  [1, 7, true, [0, 2, 3, 5, 6, "none"]],
  [0, 0, false, [0]],
  [0, 0, true, [0, 2]],
  [1, 1, true, [0, 2]],
  [3, null, false, [3, 5, 6]],
  [null, 3, false, [3, 2, 0]],
  [null, null, true, [0, 2, 3, 5, 6]],
])("reads from %s to %s, with bounds %s", (start, end, hasBounds, expected) => {
  const [startTime, endTime] = [start, end].map((ms) => (ms === null ? null : new Date(ms)));
  const entries = [2, 3, 0, 5, 6].map((atMs) => ({ atMs }));
  const found = entriesIn(entries, { startTime, endTime }, hasBounds ? () => ({ atMs: "none" }) : undefined);
  expect(found.map(({ atMs }) => atMs)).toEqual(expected);
});

it("gives past status and process values, a page at a time", async () => {
  const { controller } = printer;
  controller.start();
  while (!controller.cycle.outcome) await once(controller, "change");
  const { session, read } = await connect(printer.address);
  const raw = (id, more = {}, point?) =>
    historyRead(session, `ns=1;s=${id}`, new opcua.ReadRawModifiedDetails({ ...EVER, ...more }), point);
  const valuesOf = ({ historyData }) =>
    historyData.dataValues.map(({ value }) => value.value.text ?? value.value);

  expect(valuesOf(await raw("Status.State"))).toEqual(["building", "completed"]);
  expect(valuesOf(await raw("Machine-Production-ActiveProgram-State-CurrentState"))).toEqual([
    "Initializing",
    "Running",
    "Ended",
  ]);
  const oxygen = "Machine-Monitoring-Process-Oxygen-AnalogSignal";
  const readings = valuesOf(await raw(oxygen));
  expect([readings.length, readings.at(-1)]).toEqual([9, await read(oxygen)]);
  const level = await session.read({
    nodeId: `ns=1;s=${oxygen}`,
    attributeId: opcua.AttributeIds.UserAccessLevel,
  });
  expect(level.value.value).toBe(5);

  const first = await raw("Status.Layer", { numValuesPerNode: 3 });
  const second = await raw("Status.Layer", {}, first.continuationPoint);
  expect([valuesOf(first), valuesOf(second), second.continuationPoint]).toEqual([[0, 1, 2], [3, 4], null]);
  const refused = [
    await raw("Status.Layer", {}, first.continuationPoint),
    await raw("Status.Layer", { endTime: new Date(2000) }),
    await raw("Job.LayerUm"),
    await raw("Nothing"),
  ];
  expect(refused.map(({ statusCode }) => statusCode.name)).toEqual([
    "BadContinuationPointInvalid",
    "GoodNoData",
    "BadHistoryOperationUnsupported",
    "BadNodeIdUnknown",
  ]);
});

it("refreshes only the caller, acknowledges in one event, and remembers the events", async () => {
  const { controller } = printer.load(await simulate());
  const [{ session, call }, other] = [await connect(printer.address), await connect(printer.address)];
  await call("Operator.Pause");
  const [own, others] = [await listen(session), await listen(other.session)];
  const refresh = async (...ids) => {
    const inputArguments = ids.map((value) => ({ dataType: "UInt32", value }));
    const methodId = ids.length === 1 ? "i=3875" : "i=12912";
    return (await session.call({ objectId: "i=2782", methodId, inputArguments })).statusCode.name;
  };
  expect([await refresh(others.id), await refresh(0), await refresh(own.id, 999_999)]).toEqual([
    "BadUserAccessDenied",
    "BadSubscriptionIdInvalid",
    "BadMonitoredItemIdInvalid",
  ]);
  expect([await refresh(own.id), await refresh(own.id, own.itemId)]).toEqual(["Good", "Good"]);
  await vi.waitUntil(() => own.heard.length >= 6, 30_000);
  const refreshed = [2787, "Paused", 2788];
  expect(own.heard.map(([type, name]) => name ?? type.value)).toEqual([...refreshed, ...refreshed]);

  const [, , , , raisedAt, eventId] = own.heard[1];
  controller.clockSkewMs = 60_000;
  await session.acknowledgeCondition("ns=1;s=Alarms.Paused", eventId, "Seen.");
  await call("Operator.Resume");
  await vi.waitUntil(() => others.heard.length >= 2, 30_000);
  const states = (events) => events.map((event) => event.slice(1, 4));
  const later = [
    ["Paused", true, true],
    ["Paused", true, false],
  ];
  expect(states(others.heard)).toEqual(later);
  expect(others.heard[0][4] - raisedAt).toBeGreaterThanOrEqual(60_000);

  const details = new opcua.ReadEventDetails({ ...EVER, filter: ALARMS_ONLY });
  const { historyData } = await historyRead(session, SERVER, details);
  const past = historyData.events.map(({ eventFields }) => eventFields.map(({ value }) => value));
  expect(states(past)).toEqual([["Paused", false, true], ...later]);
});
