import { MAX_VALUE_BYTES } from "@bedtwin/protocol";
import type { DataValue } from "node-opcua-client";

/** Reads the elements from `first` to `last` of a node's value, or all of it. */
export type RangeReader = (
  range?: [first: number, last: number],
) => Promise<Pick<DataValue, "statusCode"> & { value: unknown }>;

/**
 * In elements: under the 1 MiB that servers commonly allow a byte string. It is prime, so no frame has just this size,
 * and a server that ignores ranges shows itself by its first answer.
 */
const RANGE_LENGTH = 1_000_003;

/**
 * A byte string or array of any size, since a frame may not fit in one message. Anything else is returned as it
 * is. Undefined means that the node has no good value, or that it changed while it was being read.
 */
export async function readInRanges(read: RangeReader, tooLarge: (status: string) => Error): Promise<unknown> {
  const rangeAt = (index: number): [number, number] => [index * RANGE_LENGTH, (index + 1) * RANGE_LENGTH - 1];
  let first = await read(rangeAt(0));
  // A server may take no ranges, or none that reaches past the value's end.
  if (!first.statusCode.isGoodish()) first = await read();
  if (/TooLarge|EncodingLimitsExceeded/.test(first.statusCode.name)) throw tooLarge(first.statusCode.name);
  if (!first.statusCode.isGoodish()) return undefined;
  if (lengthOf(first.value) !== RANGE_LENGTH) return first.value;

  const pieces = [bytesOf(first.value)];
  for (let length = RANGE_LENGTH; length === RANGE_LENGTH;) {
    if (pieces.length * pieces[0].length > MAX_VALUE_BYTES)
      throw tooLarge(`over ${MAX_VALUE_BYTES / 2 ** 20} MiB`);
    const { statusCode, value } = await read(rangeAt(pieces.length));
    if (statusCode.name === "BadIndexRangeNoData") break;
    if (!statusCode.isGoodish()) return undefined;
    pieces.push(bytesOf(value));
    length = lengthOf(value);
  }
  // The camera may have put its next picture there meanwhile.
  const again = await read(rangeAt(0));
  return bytesOf(again.value).equals(pieces[0]) ? Buffer.concat(pieces) : undefined;
}

function lengthOf(value: unknown): number {
  return ArrayBuffer.isView(value) ? (value as Uint8Array).length : 0;
}

function bytesOf(value: unknown): Buffer {
  return ArrayBuffer.isView(value)
    ? Buffer.from(value.buffer, value.byteOffset, value.byteLength)
    : Buffer.alloc(0);
}
