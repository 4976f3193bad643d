import { deflateRawSync, inflateRawSync } from "node:zlib";
import { fromDifferences, type Spans, toDifferences } from "@bedtwin/scene";
import type { PartMetrics } from "../result.ts";

export function packSpans(spans: Spans): Buffer {
  return deflateRawSync(toDifferences(spans), { level: 1 });
}

export function unpackSpans(packed: ArrayBuffer): Spans {
  return fromDifferences(new Uint16Array(new Uint8Array(inflateRawSync(packed)).buffer));
}

/**
 * The names of the parts' fields, and their values as doubles with NaN for null. A full plate of a tall build has
 * tens of millions, which as JSON take many times as long to read.
 */
export function packParts(parts: readonly PartMetrics[]): [fields: string, values: Buffer] {
  const fields = Object.keys(parts[0] ?? {}) as (keyof PartMetrics)[];
  const values = new Float64Array(fields.length * parts.length);
  let at = 0;
  for (const part of parts) for (const field of fields) values[at++] = part[field] ?? NaN;
  return [fields.join(), Buffer.from(values.buffer)];
}

export function unpackParts(fields: string, packed: ArrayBuffer): PartMetrics[] {
  const values = new Float64Array(packed);
  const blank: Record<string, number | null> = Object.fromEntries(
    fields.split(",").map((name) => [name, null]),
  );
  // An object's own keys are interned, which makes writing to them several times as quick.
  const names = Object.keys(blank);
  const parts: object[] = [];
  for (let at = 0; at < values.length;) {
    const part = { ...blank };
    for (const name of names) {
      const value = values[at++];
      if (!Number.isNaN(value)) part[name] = value;
    }
    parts.push(part);
  }
  return parts as PartMetrics[];
}
