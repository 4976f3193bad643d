import { opcuaInternal } from "./opcua-internals.ts";

/** The largest value that is read from another machine's node. */
export const MAX_VALUE_BYTES = 2 ** 28;

/**
 * node-opcua decodes no byte string or array over 16 MiB, whatever the message's size, and has no option for it.
 * This lifts that for the whole process. Our printer's own limit on a message still holds.
 */
export function allowLargeValues(): void {
  type Limits = Record<string, Record<string, number>>;
  opcuaInternal<Limits>("node-opcua-binary-stream").BinaryStream.maxByteStringLength = MAX_VALUE_BYTES;
  opcuaInternal<Limits>("node-opcua-variant").Variant.maxTypedArrayLength = MAX_VALUE_BYTES;
}
