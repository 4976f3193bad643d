import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import {
  describeLayerGaps,
  encodeGrey,
  encodeIdPng,
  listLayerImages,
  paintSpans,
  PartNumbering,
  readGreyImage,
  readReferenceImage,
  resampleReference,
  SUPPORT,
  toSpans,
} from "../src/index.ts";
import { scratchFolder } from "./scratch-folder.ts";

const [GREY, RGB, PALETTE, GREY_ALPHA, RGBA] = [0, 2, 3, 4, 6];

/** A PNG written without sharp, from its samples row by row. */
function png(width, height, colourType, bits, samples, extraChunks = {}) {
  const chunk = (type, data) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), Buffer.from(data), Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, bits, colourType, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const body = bits === 16 ? Buffer.from(Uint16Array.from(samples).buffer).swap16() : Buffer.from(samples);
  const stride = Math.ceil(body.length / height);
  const rows = Array.from({ length: height }, (_, row) => [
    Buffer.of(0),
    body.subarray(row * stride, (row + 1) * stride),
  ]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    ...Object.entries(extraChunks).map(([type, data]) => chunk(type, data)),
    chunk("IDAT", deflateSync(Buffer.concat(rows.flat()))),
    chunk("IEND", []),
  ]);
}

const ramp = Array.from({ length: 256 }, (_, grey) => grey);
const pixelsOf = ({ width, height, spans }) => [...paintSpans(spans, new Uint16Array(width * height), width)];

describe("readGreyImage", () => {
  const forms = {
    grey: png(32, 8, GREY, 8, ramp),
    "grey with alpha": png(
      32,
      8,
      GREY_ALPHA,
      8,
      ramp.flatMap((g) => [g, 200]),
    ),
    RGB: png(
      32,
      8,
      RGB,
      8,
      ramp.flatMap((g) => [g, g, g]),
    ),
    RGBA: png(
      32,
      8,
      RGBA,
      8,
      ramp.flatMap((g) => [g, g, g, 255]),
    ),
    palette: png(32, 8, PALETTE, 8, ramp.toReversed(), { PLTE: ramp.toReversed().flatMap((g) => [g, g, g]) }),
    "16-bit": png(
      32,
      8,
      GREY,
      16,
      ramp.map((g) => g * 257),
    ),
    "16-bit RGB": png(
      32,
      8,
      RGB,
      16,
      ramp.flatMap((g) => [g * 256, g * 256, g * 256]),
    ),
    "12 bits in 16": png(
      32,
      8,
      GREY,
      16,
      ramp.map((g) => Math.round((g * 4095) / 255)),
    ),
    "12 bits in 16 with alpha": png(
      32,
      8,
      GREY_ALPHA,
      16,
      ramp.flatMap((g) => [g * 16, 65535]),
    ),
  };
  test.each(Object.keys(forms))("reads a %s PNG as the same greys", async (form) => {
    const { width, height, data } = await readGreyImage(forms[form]);
    expect([width, height, [...data]]).toEqual([32, 8, ramp]);
  });

  test.each([
    ["b-w", forms.grey],
    ["srgb", forms.RGB],
    ["grey16", forms["16-bit"]],
  ])("reads a %s TIFF", async (space, source) => {
    const tiff = await sharp(source).toColourspace(space).tiff({ compression: "lzw" }).toBuffer();
    expect([...(await readGreyImage(tiff)).data]).toEqual(ramp);
  });

  // How a camera held each way stores the picture 1 2 3 over 4 5 6.
  test.each([
    [1, 3, "123456"],
    [2, 3, "321654"],
    [3, 3, "654321"],
    [4, 3, "456123"],
    [5, 2, "142536"],
    [6, 2, "362514"],
    [7, 2, "635241"],
    [8, 2, "415263"],
  ])("turns EXIF orientation %i upright", async (orientation, width, stored) => {
    const raw = { width, height: 6 / width, channels: 1 };
    const jpeg = await sharp(
      Uint8Array.from(stored, (digit) => 40 * digit),
      { raw },
    )
      .withMetadata({ orientation })
      .jpeg({ quality: 100 })
      .toBuffer();
    const image = await readGreyImage(jpeg);
    expect([image.width, [...image.data].map((grey) => Math.round(grey / 40)).join("")]).toEqual([
      3,
      "123456",
    ]);
  });

  test("gets back what encodeGrey wrote, in one channel", async () => {
    const image = { width: 32, height: 8, data: Uint8Array.from(ramp) };
    expect(await readGreyImage(await encodeGrey(image, "png"))).toEqual(image);
    const jpeg = await encodeGrey(image, "jpeg");
    expect(await sharp(jpeg).metadata()).toMatchObject({ format: "jpeg", channels: 1 });
    expect(Math.max(...(await readGreyImage(jpeg)).data.map((grey, at) => Math.abs(grey - at)))).toBeLessThan(
      5,
    );
  });

  test("sees a file change under the same name", async () => {
    const path = join(scratchFolder(), "frame.png");
    for (const grey of [10, 20]) {
      writeFileSync(path, png(1, 1, GREY, 8, [grey]));
      expect([...(await readGreyImage(path)).data]).toEqual([grey]);
    }
  });

  test("refuses what is missing, empty, cut short or not an image", async () => {
    const data = Uint8Array.from({ length: 40_000 }, (_, at) => (at * at) % 251);
    const halves = await Promise.all(
      ["png", "jpeg"].map(async (format) => {
        const whole = await encodeGrey({ width: 200, height: 200, data }, format);
        return whole.subarray(0, whole.length >> 1);
      }),
    );
    const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
    for (const source of [
      join(scratchFolder(), "none.png"),
      Buffer.of(),
      Buffer.from("text"),
      svg,
      ...halves,
    ]) {
      await expect(readGreyImage(source)).rejects.toMatchObject({ name: "InputError", code: "bad-image" });
    }
  });

  test("refuses a stack of pictures in one TIFF", async () => {
    const pages = [10, 20].map((grey) => png(1, 1, GREY, 8, [grey]));
    const stack = await sharp(pages, { join: { animated: true } })
      .tiff()
      .toBuffer();
    await expect(readGreyImage(stack)).rejects.toThrow(/a stack of 2 pictures/);
  });
});

describe("reference images", () => {
  test("16-bit ids load exactly, and survive encodeIdPng", async () => {
    const ids = Array.from({ length: 65_535 }, (_, id) => id);
    const reference = await readReferenceImage(png(257, 255, GREY, 16, ids));
    expect(pixelsOf(reference)).toEqual(ids);
    expect(await readReferenceImage(await encodeIdPng(reference.spans, 257, 255))).toEqual(reference);
  });

  test("small ids are written as one 8-bit channel", async () => {
    const bytes = await encodeIdPng(toSpans(Uint8Array.of(0, 3, 255, 0), 2), 2, 2);
    expect(await sharp(bytes).metadata()).toMatchObject({ channels: 1, depth: "uchar" });
    expect(pixelsOf(await readReferenceImage(bytes))).toEqual([0, 3, 255, 0]);
  });

  test.each([
    ["1-bit", png(2, 1, GREY, 1, [0b0100_0000]), 255],
    ["4-bit", png(2, 1, GREY, 4, [0x07]), 7],
    ["16-bit white", png(2, 1, GREY, 16, [0, 65_535]), 255],
    ["grey as RGB", png(2, 1, RGB, 8, [0, 0, 0, 9, 9, 9]), 9],
    ["transparent background", png(2, 1, RGBA, 8, [255, 255, 255, 0, 9, 9, 9, 255]), 9],
    ["two-colour palette", png(2, 1, PALETTE, 8, [0, 1], { PLTE: [0, 0, 0, 255, 255, 255] }), 255],
  ])("reads a mask: %s", async (_, bytes, value) => {
    expect(pixelsOf(await readReferenceImage(bytes))).toEqual([0, value]);
  });

  test("refuses a palette of ids and a JPEG", async () => {
    const palette = png(3, 1, PALETTE, 8, [0, 1, 2], { PLTE: [0, 0, 0, 90, 90, 90, 180, 180, 180] });
    await expect(readReferenceImage(palette)).rejects.toThrow(/has a palette/);
    await expect(readReferenceImage(await sharp(palette).jpeg().toBuffer())).rejects.toThrow(/is a JPEG/);
  });

  test("unpacks colours by a layout, and refuses them without one", async () => {
    const colours = [0x810125, 0x820125, 0x800125, 0x010125, 0xc10125, 0x810ff0];
    const packed = png(
      6,
      1,
      RGB,
      8,
      colours.flatMap((colour) => [colour >> 16, (colour >> 8) & 255, colour & 255]),
    );
    const layout = { idBits: [4, 11], anySet: [16, 17], allSet: [23], clear: [22] };
    expect(pixelsOf(await readReferenceImage(packed, layout))).toEqual([0x12, 0x12, 0, 0, 0, 0xff]);
    await expect(readReferenceImage(packed)).rejects.toThrow(/is in colour.*layout/);
  });

  test("resampling keeps ids", () => {
    const small = { width: 2, height: 2, spans: toSpans(Uint8Array.of(1, 0, 9, 200), 2) };
    const large = { width: 4, height: 4, spans: resampleReference(small, 4, 4) };
    expect(pixelsOf(large)).toEqual([1, 1, 0, 0, 1, 1, 0, 0, 9, 9, 200, 200, 9, 9, 200, 200]);
    expect(resampleReference(large, 2, 2)).toEqual(small.spans);
  });
});

describe("PartNumbering", () => {
  const row = (text) => {
    const values = Uint16Array.from(text, (mark) => ({ ".": 0, "#": 255, s: SUPPORT + 7 })[mark] ?? +mark);
    return { width: text.length, height: 1, spans: toSpans(values, text.length) };
  };
  const number = (layers, numbering = new PartNumbering()) =>
    layers.map((text) =>
      pixelsOf({ ...row(text), spans: numbering.label(row(text)) })
        .map((id) => (id > SUPPORT ? "s" : id || "."))
        .join(""),
    );

  test("a mask's regions keep their ids as others start, end, pause and split", () => {
    expect(number(["..##..####", "#..##.####", "......####", "...#..#.##"])).toEqual([
      "..11..2222",
      "3..11.2222",
      "......2222",
      "...1..4.22",
    ]);
  });

  test("a lone id stays itself, with its supports", () => {
    expect(number(["ss77..", "7777.7"])).toEqual(["ss77..", "7777.8"]);
  });

  test("once a build has two ids, a part in two pieces stays one part", () => {
    expect(number(["111.2", "1.1.."])).toEqual(["111.2", "1.1.."]);
    expect(number(["1.1.."], new PartNumbering([row("111.2").spans]))).toEqual(["1.1.."]);
  });
});

describe("listLayerImages", () => {
  const list = (names) => {
    const folder = scratchFolder();
    for (const name of names) writeFileSync(join(folder, name), "");
    mkdirSync(join(folder, "7.png"));
    return listLayerImages(folder);
  };

  test.each([
    { "1.png": 1, "2.PNG": 2, "10.jpeg": 10, "1000.tif": 1000 },
    { "frame_000.png": 1, "frame_001.png": 2 },
    { "converted_ 0004.jpg": 4, "converted_ 0010.jpg": 10 },
    { "A0002a.PNG": 2, "A0002b.PNG": 2, "A0003a.PNG": 3 },
    { "job12_7_cam1.png": 7, "job12_8_cam1.png": 8 },
    { "316L_layer5_cam001.png": 5 },
    { "2024-03-01T10-00-00_41.png": 41, "2024-03-01T10-00-30_42.png": 42 },
    { "SI100020240101120000_00009_20240101T125928.564000.jpg": 9 },
    {
      "SI100020240101120000_999_039_360_Int_32F.jpg": 999,
      "SI100020240101120000_1000_039_400_Int_32F.jpg": 1000,
    },
    { "SI100020240101120000_012000.png": 400 },
    { "SI100020240101120000_012000.png": 400, "SI100020240101120000_012030.png": 401 },
    { "SI100020240101120000_012000.png": 300, "SI100020240101120000_012040.png": 301 },
    { "SI100020240101120000_012000.png": 400, "SI100020240101120000_012600.png": 420 },
    { "Recoat_20240101_235950.jpg": 1, "Recoat_20240102_000010.jpg": 2 },
    { "bed.png": 1 },
    { "0.96.png": 24, "1.00.png": 25, "1.04.png": 26 },
    { "Z=0,1.png": 1, "Z=0,2.png": 2, "Z=1,1.png": 11 },
    { "layer_0.97mm.png": 97, "layer_1mm.png": 100, "layer_1.01mm.png": 101 },
    { "bracket 70 µm.png": 1, "bracket 140 µm.png": 2 },
    { "job2.012.png": 12, "job2.013.png": 13 },
    { "0012_40um.png": 12, "0013_40um.png": 13 },
    { "bed (1).png": 1, "bed (2).png": 2 },
    { "bed_2.png": 2, "bed_3 - Copy (2).png": 3, "bed_3 (1).png": 3, "bed_3.png": 3 },
  ])("numbers %j", async (layers) => {
    const images = await list(Object.keys(layers).toReversed());
    expect(images.map(({ file, layer }) => [file, layer])).toEqual(Object.entries(layers));
  });

  test("passes over strays, and names gaps and repeats", async () => {
    const images = await list([
      "1.png",
      "3.png",
      "3.jpg",
      "9.png",
      "Thumbs.db",
      "._1.png",
      "notes.txt",
      "preview.png",
    ]);
    expect(images.map(({ layer }) => layer)).toEqual([1, 3, 3, 9]);
    expect(describeLayerGaps(images)).toEqual([
      "Layers with no image: 2, 4–8.",
      "Layers with several images: 3.",
    ]);
  });

  test("names a folder that is not there", async () => {
    await expect(listLayerImages(join(scratchFolder(), "frames"))).rejects.toThrow(/frames does not exist/);
  });
});
