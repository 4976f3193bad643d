import { crc32 } from "@node-rs/crc32";

/** The CRC-32 that goes with a frame. That of `node:zlib` is the same number, and takes over twice as long. */
export function checksumOf(bytes: Uint8Array): number {
  return crc32(bytes);
}
