import { AttributeIds, CreateMonitoredItemsRequest } from "node-opcua-client";

type Limits = Record<"receiveBufferSize" | "sendBufferSize" | "maxMessageSize" | "maxChunkCount", number>;
type Channel = { getTransportSettings(): { maxMessageSize: number } };

export const MAX_SESSIONS = 50;
/** How many connections may wait for a login before the oldest is closed, and what each may send until then. */
export const BEFORE_LOGIN = { connections: 50, bytes: 2 ** 20 };
/** node-opcua remembers the last 50,000 nonces whole. Part 4 allows one no longer than this. */
export const MAX_NONCE_BYTES = 128;
/** The values kept of each variable, the events kept, and what one session may ask of them. */
export const HISTORY = { values: 10_000, events: 1000, nodesPerRequest: 25, continuationPoints: 100 };
/** On one connection. A build at full speed takes a fifth of this rate. */
export const MAX_REQUESTS = { perSecond: 3000, waiting: 500 };
export const MAX_METHODS_A_REQUEST = 50;
const MAX_MESSAGE_BYTES = 2 ** 24;
const EVENT_QUEUE = 100;
/** Every message, however short, allocates a whole chunk. */
const BUFFER_BYTES = { least: 8192, most: 2 ** 17 };
/** What headers, signatures and padding may take of a message, and what the other outputs do. */
const OVERHEAD = { share: 0.02, bytes: 1024 };

/** Answers a client's hello, in which 0 means no limit. The message size comes to stand for all its limits. */
export function negotiateLimits(hello: Limits): Limits {
  // node-opcua takes the size for one direction as that of the other, so only the lesser is safe for both.
  const lesser = Math.min(hello.receiveBufferSize || Infinity, hello.sendBufferSize || Infinity);
  const chunkBytes = Math.max(BUFFER_BYTES.least, Math.min(lesser, BUFFER_BYTES.most));
  const maxChunkCount = Math.min(hello.maxChunkCount || Infinity, Math.ceil(MAX_MESSAGE_BYTES / chunkBytes));
  const maxMessageSize = Math.min(
    hello.maxMessageSize || Infinity,
    maxChunkCount * chunkBytes,
    MAX_MESSAGE_BYTES,
  );
  return { receiveBufferSize: chunkBytes, sendBufferSize: chunkBytes, maxMessageSize, maxChunkCount };
}

/** How many bytes of a frame one answer on a channel can carry. */
export function frameBytesPerResponse(channel: object): number {
  const { maxMessageSize } = (channel as Channel).getTransportSettings();
  return Math.max(1, Math.floor(maxMessageSize * (1 - OVERHEAD.share)) - OVERHEAD.bytes);
}

/** OPC UA leaves an event queue of 0 or 1 to the server. node-opcua would keep one event, and so lose alarms. */
export function widenEventQueues(request: object): void {
  if (!(request instanceof CreateMonitoredItemsRequest)) return;
  for (const { itemToMonitor, requestedParameters } of request.itemsToCreate ?? []) {
    if (itemToMonitor.attributeId === AttributeIds.EventNotifier && requestedParameters.queueSize <= 1)
      requestedParameters.queueSize = EVENT_QUEUE;
  }
}
