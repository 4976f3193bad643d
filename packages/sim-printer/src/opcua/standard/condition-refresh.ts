// ConditionRefresh as OPC UA Part 9 has it (4.5, 5.5.7 and 5.5.8). node-opcua's own sends the refresh to every
// session, and lets a filter drop its start and end.
import type { IEventData, ISessionContext, UAMethod } from "node-opcua-address-space";
import {
  type CallMethodResultOptions,
  DataType,
  EventFilter,
  extractEventFields,
  MonitoringMode,
  StatusCodes,
  type Variant,
} from "node-opcua-client";
import type { MonitoredItem, ServerEngine, ServerSession } from "node-opcua-server";
import type { Alarms } from "./alarms.ts";

/** `ConditionRefresh`, and `ConditionRefresh2`, whose second argument names one monitored item. */
const METHOD_IDS = ["i=3875", "i=12912"];

/** The private methods by which node-opcua queues an event for one item: through its filter, and past it. */
interface EventQueue {
  _on_opcua_event(event: IEventData): void;
  _enqueue_event(fields: Variant[]): void;
}

export function bindConditionRefresh(engine: ServerEngine, alarms: Alarms): void {
  const addressSpace = engine.addressSpace!;
  const marker = (typeName: string): IEventData => {
    const type = addressSpace.findEventType(typeName)!;
    const sourceNode = { dataType: DataType.NodeId, value: addressSpace.rootFolder.objects.server.nodeId };
    return addressSpace.constructEventData(type, { $eventDataSource: type, sourceNode });
  };

  const refresh = async (inputs: Variant[], context: ISessionContext): Promise<CallMethodResultOptions> => {
    const [subscriptionId, itemId] = inputs.map(({ value }) => value as number);
    const subscription = (context.session as ServerSession).getSubscription(subscriptionId);
    if (!subscription) {
      const isAnothers = engine.findSubscription(subscriptionId) !== null;
      return {
        statusCode: isAnothers ? StatusCodes.BadUserAccessDenied : StatusCodes.BadSubscriptionIdInvalid,
      };
    }
    const ids = itemId === undefined ? [...subscription.getMonitoredItems().serverHandles] : [itemId];
    const items = ids.map((id) => subscription.getMonitoredItem(id)).filter(isEventItem);
    if (itemId !== undefined && items.length === 0)
      return { statusCode: StatusCodes.BadMonitoredItemIdInvalid };
    const [start, end] = [marker("RefreshStartEventType"), marker("RefreshEndEventType")];
    for (const item of items.filter(({ monitoringMode }) => monitoringMode !== MonitoringMode.Disabled)) {
      const queue = item as unknown as EventQueue;
      const selected = (item.filter as EventFilter).selectClauses ?? [];
      queue._enqueue_event(extractEventFields(context, selected, start));
      for (const event of alarms.retainedBelow(item.node!)) queue._on_opcua_event(event);
      queue._enqueue_event(extractEventFields(context, selected, end));
    }
    return { statusCode: StatusCodes.Good };
  };
  for (const id of METHOD_IDS) (addressSpace.findNode(id) as UAMethod).bindMethod(refresh);
}

function isEventItem(item: MonitoredItem | null): item is MonitoredItem {
  return item?.filter instanceof EventFilter;
}
