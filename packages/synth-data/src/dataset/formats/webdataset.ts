import { appendFile } from "node:fs/promises";
import { encodeFramePng, SURFACE_DEFECTS } from "@bedtwin/scene";
import type { ColumnSource } from "hyparquet-writer";
import { MASKS } from "../sample.ts";
import { sampleFactsOf, type Format, maskPng, type Packed, type SampleRecord } from "./format.ts";

/** Two empty blocks end a tar file. */
const TAR_END = new Uint8Array(1024);

// oxlint-disable-next-line no-restricted-globals -- a fixed date, without which each member would get the time of day
const EPOCH = new Date(0);

const ROWS_PER_GROUP = 10_000;

/** Where a sample's members lie in their shard. */
export interface ShardPosition extends Packed {
  offset: number;
  bytes: number;
}

type Row = [SampleRecord, ShardPosition];
type Column = [name: string, type: ColumnSource["type"], valueOf: (row: Row) => string | number | bigint];

const COLUMNS: Column[] = [
  ["key", "STRING", ([{ name }]) => name],
  ["shard", "STRING", ([, { file }]) => file],
  ["offset", "INT64", ([, { offset }]) => BigInt(offset)],
  ["bytes", "INT32", ([, { bytes }]) => bytes],
  ["seed", "INT64", ([{ seed }]) => BigInt(seed)],
  ...(["split", "phase", "source", "machine", "view"] as const).map((field): Column => [
    field,
    "STRING",
    ([record]) => record[field],
  ]),
  ...(["build", "layer", "sequenceStart", "width", "height"] as const).map((field): Column => [
    field,
    "INT32",
    ([record]) => record[field],
  ]),
  ...(["part", ...SURFACE_DEFECTS] as const).map((name): Column => [
    name,
    "INT32",
    ([{ objects }]) => objects.filter((object) => object.visible && object.class === name).length,
  ]),
];

/** A shard for each task. */
export const webdataset: Format<ShardPosition> = {
  layout: {
    "shards/SPLIT/NUMBER.tar": `WebDataset. A sample's members are \`png\`, \`json\`, and \`MASK.png\` for ${MASKS.join(", ")}`,
    "index.parquet":
      "Each sample's shard, offset and length, and how many visible objects of each class it has",
  },
  packed: true,
  bytes: (pixels) => 0.62 * pixels + 10_000,
  open(out, task) {
    let last: ShardPosition | undefined;
    return {
      async add(sample) {
        const { packTar } = await import("modern-tar");
        const members: [string, Uint8Array][] = [
          ["png", encodeFramePng(sample.image)],
          ["json", Buffer.from(JSON.stringify(sampleFactsOf(sample)))],
        ];
        for (const mask of MASKS) members.push([`${mask}.png`, await maskPng(sample, mask)]);
        const tar = await packTar(
          members.map(([suffix, body]) => ({
            header: { name: `${sample.name}.${suffix}`, size: body.length, mtime: EPOCH },
            body,
          })),
        );
        const file = `shards/${sample.split}/${String(task).padStart(6, "0")}.tar`;
        await appendFile(out.reserve(file), tar.subarray(0, -TAR_END.length));
        return (last = {
          file,
          offset: last ? last.offset + last.bytes : 0,
          bytes: tar.length - TAR_END.length,
        });
      },
      close: () => appendFile(out.reserve(last!.file), TAR_END),
    };
  },
  async merge(entries, out) {
    const { fileWriter, ParquetWriter, schemaFromColumnData } = await import("hyparquet-writer");
    const columnData = COLUMNS.map(([name, type]) => ({
      name,
      type,
      nullable: false,
      data: [] as unknown[],
    }));
    const schema = schemaFromColumnData({ columnData });
    const parquet = new ParquetWriter({ writer: fileWriter(out.reserve("index.parquet")), schema });
    for (const row of entries) {
      if (columnData[0].data.length === ROWS_PER_GROUP) {
        await parquet.write({ columnData, rowGroupSize: ROWS_PER_GROUP });
        for (const column of columnData) column.data = [];
      }
      COLUMNS.forEach(([, , valueOf], at) => columnData[at].data.push(valueOf(row)));
    }
    await parquet.write({ columnData, rowGroupSize: ROWS_PER_GROUP });
    await parquet.finish();
  },
};
