import { randomBytes } from "node:crypto";
import { HistoryReadResult, type StatusCode, StatusCodes } from "node-opcua-client";
import type { ServerEngine } from "node-opcua-server";
import { HISTORY } from "../limits.ts";
import type { Historian } from "./historian.ts";
import { type HistoryMatches, queryHistory } from "./history-queries.ts";

/** Where a client has got to in what it asked for. */
interface Cursor {
  matches: HistoryMatches;
  from: number;
}

/** One session's cursors, by continuation point, oldest first. */
type Cursors = Map<string, Cursor>;

/** Answers the HistoryRead service from `history`. */
export function serveHistory(engine: ServerEngine, history: Historian): void {
  Object.assign(engine.historyServerCapabilities, {
    accessHistoryDataCapability: true,
    accessHistoryEventsCapability: true,
    maxReturnDataValues: HISTORY.values,
    maxReturnEventValues: HISTORY.events,
  });
  const cursorsBySession = new WeakMap<object, Cursors>();
  engine.historyRead = async (context, request) => {
    const cursors: Cursors = cursorsBySession.get(context.session!) ?? new Map();
    cursorsBySession.set(context.session!, cursors);
    return request.nodesToRead!.map(({ nodeId, indexRange, continuationPoint }) => {
      const point = continuationPoint?.toString("hex");
      const cursor = cursors.get(point);
      cursors.delete(point);
      if (point && !cursor) return bare(StatusCodes.BadContinuationPointInvalid);
      if (request.releaseContinuationPoints) return bare(StatusCodes.Good);
      if (cursor) return nextPage(cursor, cursors);
      const node = engine.addressSpace!.findNode(nodeId);
      if (!node) return bare(StatusCodes.BadNodeIdUnknown);
      const matches = queryHistory(history, node, indexRange, request, context);
      return "page" in matches ? nextPage({ matches, from: 0 }, cursors) : bare(matches);
    });
  };
}

function nextPage({ matches, from }: Cursor, cursors: Cursors): HistoryReadResult {
  const to = from + matches.pageSize;
  const continuationPoint = to < matches.count ? randomBytes(16) : undefined;
  if (continuationPoint) cursors.set(continuationPoint.toString("hex"), { matches, from: to });
  if (cursors.size > HISTORY.continuationPoints) cursors.delete(cursors.keys().next().value!);
  const statusCode = matches.count > 0 ? StatusCodes.Good : StatusCodes.GoodNoData;
  return new HistoryReadResult({ statusCode, continuationPoint, historyData: matches.page(from, to) });
}

function bare(statusCode: StatusCode): HistoryReadResult {
  return new HistoryReadResult({ statusCode });
}
