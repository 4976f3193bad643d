import { createRequire } from "node:module";

/** The largest value that is read from another machine's node. */
export const MAX_VALUE_BYTES = 2 ** 28;

/**
 * node-opcua decodes no byte string or array over 16 MiB, whatever the message's size, and has no option for it.
 * This lifts that for the whole process. Our printer's own limit on a message still holds.
 */
export function allowLargeValues(): void {
  const fromClient = createRequire(createRequire(import.meta.url).resolve("node-opcua-client"));
  fromClient("node-opcua-binary-stream").BinaryStream.maxByteStringLength = MAX_VALUE_BYTES;
  fromClient("node-opcua-variant").Variant.maxTypedArrayLength = MAX_VALUE_BYTES;
}
