// The limits of docs/reference/limits.md. Each file passes one, most of them by far enough to exhaust a reader that went on.
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { startChild } from "@bedtwin/runtime";
import { encodeGrey, MACHINES } from "@bedtwin/scene";
import { zipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { asciiCli, binaryStl, meshXml, modelXml, threeMf } from "../packages/scene/test/geometry/writers.ts";
import { scratchFolder } from "../packages/scene/test/scratch-folder.ts";

const reader = startChild("reader", fileURLToPath(new URL("capped-reader.ts", import.meta.url)), {}, [
  "--expose-gc",
]);
afterAll(() => reader.stop());

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** A closed mesh with four triangles and four vertices for each of `count` pyramids. */
function pyramids(count, heightMm = 9) {
  return times(count, (x) => {
    const [a, b, c, d] = [
      [x, 0, 0],
      [x + 0.9, 0, 0],
      [x, 9, 0],
      [x, 0, heightMm],
    ];
    return [
      [a, c, b],
      [a, b, d],
      [b, c, d],
      [c, a, d],
    ];
  }).flat();
}

const mesh = (count) => `<object id="1">${meshXml(pyramids(count))}</object>`;
/** Object 31 holds a thousand million copies of object 1. */
const doubling = times(
  30,
  (at) => `<object id="${at + 2}">${`<component objectid="${at + 1}"/>`.repeat(2)}</object>`,
).join("");
const copies = (object) => threeMf(modelXml(object + doubling, '<item objectid="31"/>'));
const volumes =
  '<volume firstid="0" lastid="999"><metadata type="volume" key="modifier" value="1"/></volume>';

/** Stored, not deflated, so that the last entry may claim any size. */
function claimingSize(zip, size) {
  zip.writeUInt16LE(0, zip.lastIndexOf("PK\x01\x02") + 10);
  zip.writeUInt32LE(size, zip.lastIndexOf("PK\x01\x02") + 24);
  return zip;
}

async function pngClaiming(width, height) {
  const png = Buffer.from(await encodeGrey({ width: 1, height: 1, data: Uint8Array.of(0) }, "png"));
  png.writeUInt32BE(width, 16);
  png.writeUInt32BE(height, 20);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  return png;
}

const ball = { shape: "sphere", diameterMm: 1 };
const twisted = {
  shape: "prism",
  heightMm: 9,
  twistDeg: 1080,
  pointsMm: times(2000, (at) => [at % 7, at % 5]),
};
const eos = MACHINES["eos-m290"];
const onMachine = (changes) => JSON.stringify({ machine: { ...eos, ...changes }, parts: [ball] });
const laughs = times(20, (at) => `a${at + 1}: &a${at + 1} [${times(9, () => `*a${at}`)}]`).join("\n");
const workbook = (cell) =>
  Buffer.from(zipSync({ "xl/sheet.xml": Buffer.from(`<row><c r="${cell}"><v>1</v></c></row>`) }));

/** What the refusal says, the file's name, its content, and a length to pad it to with zeros. */
test.each([
  ["2,000,000,000 bytes", "a.stl", () => "", 2_000_000_001],
  ["10,000,000 triangles", "a.stl", () => binaryStl([], { count: 10_000_001 }), 84 + 50 * 10_000_001],
  [
    "10,000,000 triangles",
    "a.3mf",
    () =>
      copies(
        mesh(999)
          .replaceAll(/<vertex [^>]*>\n/g, "")
          .replaceAll(/(v\d)="\d+"/g, '$1="0"'),
      ),
  ],
  [
    "30,000,000 vertices",
    "a.3mf",
    () =>
      threeMf(modelXml(mesh(999)), {
        "Metadata/Slic3r_PE_model.config": `<c><object id="1">${volumes.repeat(9999)}</object></c>`,
      }),
  ],
  ["100,000 placed objects", "a.3mf", () => copies(mesh(1))],
  [
    "1,000,000,000 bytes once unpacked",
    "a.3mf",
    () => claimingSize(threeMf(modelXml(mesh(1))), 1_000_000_001),
  ],
  ["3,000 files", "a.3mf", () => threeMf("", Object.fromEntries(times(3000, (at) => [at, ""])))],
  [
    "32 levels of components",
    "a.3mf",
    () => threeMf(modelXml('<object id="1"><component objectid="1"/></object>')),
  ],
  ["32 levels of XML", "a.3mf", () => threeMf("<a>".repeat(100_000))],
  ["10,000,000 bytes in one XML tag", "a.3mf", () => threeMf(`<a b="${"c".repeat(10_000_000)}"/>`)],
  [
    "50,000,000 points",
    "a.cli",
    () => asciiCli([[1, []]]).replace("POWER/200", "POLYLINE/1,1,4000000000,0,0"),
  ],
  ["Layers of 1 µm would number 2000000", "a.stl", () => binaryStl(pyramids(1, 2000))],
  ["the machine builds", "a.json", () => JSON.stringify({ parts: [{ shape: "box", sizeMm: [9, 9, 1e9] }] })],
  ["at most 1000 items", "a.json", () => JSON.stringify({ parts: times(1001, () => ball) })],
  ["50 million vertices", "a.yaml", () => `parts: [&a ${JSON.stringify(twisted)}${", *a".repeat(29)}]`],
  ["1 MiB", "a.yaml", () => "", 2 ** 30],
  ["32 levels", "a.yaml", () => times(33, (at) => `${" ".repeat(at)}a:`).join("\n") + " 1"],
  ["32 levels", "a.json", () => "[".repeat(1_000_000)],
  ["aliases than the limit of 2000", "a.yaml", () => `[&a 1${", *a".repeat(2001)}]`],
  ["1000000 values", "a.yaml", () => `a0: &a0 lol\n${laughs}`],
  ["100 million", "a.png", () => pngClaiming(16_000, 16_000)],
  ["16384 a side", "a.png", () => pngClaiming(70_000, 100)],
  [
    "100 million pixels",
    "a.json",
    () => onMachine({ camera: { ...eos.camera, widthPx: 16_000, heightPx: 16_000 } }),
  ],
  ["6000 pixels", "a.json", () => onMachine({ bedMm: [2, 2000, 9] })],
  ["4 MiB", "a.csv", () => "", 2 ** 30],
  ["100000 lines", "a.csv", () => `size,hit${"\n".repeat(1_000_000)}1,1`],
  ["64 MiB unpacked", "a.xlsx", () => claimingSize(workbook("A1"), 2 ** 30)],
  ["10 million cells", "a.xlsx", () => workbook("XFD1048576")],
])("refuses with %j: %s", async (limit, name, content, length) => {
  const path = join(scratchFolder({ [name]: await content() }), name);
  if (length) truncateSync(path, length);
  await expect(reader.call.read(path)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(limit),
  });
});
