import type { AddressSpace, BaseNode, ISessionContext, UAVariable } from "node-opcua-address-space";
import {
  checkFilter,
  DataValue,
  extractEventFields,
  extractRange,
  FilterContextOnAddressSpace,
  HistoryData,
  type HistoryReadRequest,
  type HistoryReadResult,
  type HistoryReadValueId,
  ReadEventDetails,
  ReadRawModifiedDetails,
  type StatusCode,
  StatusCodes,
  TimestampsToReturn,
} from "node-opcua-client";
import { structure } from "./declare-types.ts";
import { statusOf, variantFor } from "./values.ts";
import type { Historian, PastValue } from "./historian.ts";
import { entriesIn } from "./history-range.ts";

/** All that a HistoryRead found for one node. */
export interface HistoryMatches {
  count: number;
  /** How many the client takes at a time. */
  pageSize: number;
  page(from: number, to: number): HistoryReadResult["historyData"];
}

const MISSING_BOUND = Symbol("missing bound");

/** Raw values of a variable, or events of a notifier; otherwise the status that refuses the request. */
export function queryHistory(
  history: Historian,
  node: BaseNode,
  indexRange: HistoryReadValueId["indexRange"],
  { historyReadDetails: details, timestampsToReturn }: HistoryReadRequest,
  context: ISessionContext,
): HistoryMatches | StatusCode {
  const [values, events] = [history.valuesOf(node), history.eventsOf(node)];
  if (values && details instanceof ReadRawModifiedDetails && !details.isReadModified) {
    if (timestampsToReturn === TimestampsToReturn.Neither) return StatusCodes.BadTimestampsToReturnInvalid;
    if (timestampsToReturn === TimestampsToReturn.Server) return StatusCodes.BadTimestampNotSupported;
    if (!indexRange.isValid()) return StatusCodes.BadIndexRangeInvalid;
    // asyncua sends an empty string for no range, which node-opcua reads as the index NaN.
    const range = Number.isNaN(indexRange.value) ? undefined : indexRange;
    const bound = (atMs: number): PastValue => ({ atMs, value: MISSING_BOUND });
    const found = entriesIn(values, details, details.returnBounds ? bound : undefined);
    return matches(found, details.numValuesPerNode, (some) => {
      const dataValues = some.map((entry) => extractRange(dataValueOf(node as UAVariable, entry), range));
      return new HistoryData({ dataValues });
    });
  }
  if (events && details instanceof ReadEventDetails) {
    const { selectClauses, whereClause } = details.filter;
    if (!selectClauses?.length) return StatusCodes.BadEventFilterInvalid;
    const found = entriesIn(events, details).filter(({ event }) =>
      checkFilter(new FilterContextOnAddressSpace(context, event), whereClause),
    );
    return matches(found, details.numValuesPerNode, (some) => {
      const lists = some.map(({ event }) => ({
        eventFields: extractEventFields(context, selectClauses, event),
      }));
      return structure(node.addressSpace as AddressSpace, "ua:HistoryEvent", {
        events: lists,
      }) as HistoryData;
    });
  }
  return StatusCodes.BadHistoryOperationUnsupported;
}

function matches<Entry>(
  found: Entry[],
  valuesPerNode: number,
  encode: (some: Entry[]) => HistoryReadResult["historyData"],
): HistoryMatches {
  return {
    count: found.length,
    pageSize: valuesPerNode || Infinity,
    page: (from, to) => encode(found.slice(from, to)),
  };
}

function dataValueOf(variable: UAVariable, { atMs, value }: PastValue): DataValue {
  const sourceTimestamp = new Date(atMs);
  if (value === MISSING_BOUND)
    return new DataValue({ sourceTimestamp, statusCode: StatusCodes.BadBoundNotFound });
  return new DataValue({
    sourceTimestamp,
    statusCode: statusOf(value),
    value: variantFor(variable, value ?? 0),
  });
}
