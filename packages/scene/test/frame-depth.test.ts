import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { encodeGrey, readFrameHeader, readGreyImage } from "../src/index.ts";

const SIZE = { width: 40, height: 20 };

/** Eight bits a pixel with a palette of greys, bottom row first, as cameras' own programs save it. */
function bmpOf({ width, height, data }) {
  const head = Buffer.alloc(54 + 1024);
  head.write("BM");
  for (const [at, value] of [
    [2, head.length + data.length],
    [10, head.length],
    [14, 40],
    [18, width],
    [22, height],
    [26, 0x80001],
  ])
    head.writeInt32LE(value, at);
  for (let grey = 0; grey < 256; grey++) head.fill(grey, 54 + 4 * grey, 57 + 4 * grey);
  const rows = Array.from({ length: height }, (_, row) => data.subarray(row * width, (row + 1) * width));
  return Buffer.concat([head, ...rows.reverse()]);
}

test("a BMP gives the pixels that it holds, and one that is cut short or vast is refused", async () => {
  const image = { ...SIZE, data: Uint8Array.from({ length: 800 }, (_, at) => at % 251) };
  const bmp = bmpOf(image);
  expect([...(await readGreyImage(bmp)).data]).toEqual([...image.data]);
  await expect(readGreyImage(bmp.subarray(0, 1500))).rejects.toMatchObject({ code: "bad-image" });
  bmp.writeInt32LE(1e9, 18);
  await expect(readGreyImage(bmp)).rejects.toMatchObject({ code: "too-large" });
});

test("a 16-bit file tells the bits that it needs, stuck pixels aside, and those that it states", async () => {
  const png = Buffer.from(
    await encodeGrey({ ...SIZE, data: new Uint16Array(800).fill(500).fill(65_535, 0, 3) }, "png"),
  );
  expect(await readFrameHeader(png)).toEqual({ ...SIZE, depth: { needed: 10 } });

  const chunk = Buffer.from("\0\0\0\x01sBIT\x0c\0\0\0\0", "latin1");
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 9)), 9);
  const tagged = Buffer.concat([png.subarray(0, 33), chunk, png.subarray(33)]);
  expect((await readFrameHeader(tagged)).depth).toEqual({ needed: 10, tagged: 12 });

  const tags = [
    [256, 40],
    [257, 20],
    [258, 16],
    [262, 1],
    [273, 98],
    [279, 1600],
    [281, 16_383],
  ];
  const tiff = Buffer.alloc(98 + 1600);
  tiff.write("II*\0\x08\0\0\0\x07", "latin1");
  for (const [at, [tag, value]] of tags.entries())
    for (const [offset, number] of [
      [0, tag],
      [2, 3],
      [4, 1],
      [8, value],
    ])
      tiff.writeUInt16LE(number, 10 + 12 * at + offset);
  expect((await readFrameHeader(tiff)).depth.tagged).toBe(14);
});
