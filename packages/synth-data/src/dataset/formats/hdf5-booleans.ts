// h5py stores booleans as an enumeration of FALSE and TRUE, a type that h5wasm can read but not create. So such a
// dataset is created with a placeholder type, whose description in the file is then replaced.
import { readFileSync, writeFileSync } from "node:fs";
import type { Dataset } from "h5wasm/node";

const MEMBER = "boolean";

/** One byte, as the enumeration is, and with a longer description. */
export const BOOLEAN_PLACEHOLDER: [string, string][] = [[MEMBER, "<b"]];

/** Headers of the earliest version have no checksum. */
export const WITHOUT_CHECKSUMS: { libver: ["earliest", "v110"] } = { libver: ["earliest", "v110"] };

// Datatype messages (HDF5 File Format Specification, IV.A.2.d): class and version, three bytes of flags, and the size.
const COMPOUND = Buffer.from(`\x16\x01\0\0\x01\0\0\0${MEMBER}\0`, "latin1");
const INT8 = "\x10\x08\0\0\x01\0\0\0\0\0\x08\0";
const ENUMERATION = Buffer.from(`\x18\x02\0\0\x01\0\0\0${INT8}FALSE\0\0\0TRUE\0\0\0\0\0\x01`, "latin1");

/** Call this on a closed file whose datasets are still empty. */
export function replacePlaceholders(path: string): void {
  const bytes = readFileSync(path);
  for (let at = bytes.indexOf(COMPOUND); at >= 0; at = bytes.indexOf(COMPOUND, at))
    bytes.set(ENUMERATION, at);
  writeFileSync(path, bytes);
}

/** h5wasm writes no enumeration either, so it is told that the values are bytes, which they are. */
export function asBytes(dataset: Dataset): Dataset {
  return Object.create(dataset, { metadata: { value: { ...dataset.metadata, type: 0, signed: false } } });
}
