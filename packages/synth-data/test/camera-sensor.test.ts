import { decodeFrame, encodeFrame, encodeGrey, machineSchema, readGreyImage } from "@bedtwin/scene";
import { describe, expect, it } from "vitest";
import { Camera, Material } from "../src/index.ts";
import { correlation, greys, mean, overhead, shoot, spread, surfaceOf } from "./camera-bench.ts";

const PLAIN_METAL = { brightness: 2, matte: 1, glints: 0, rim: 0 };

describe("noise", () => {
  const noiseAt = (grey, sensor) => {
    const machine = overhead({ powder: { grain: 0, grey }, sensor });
    return spread([...shoot(machine, surfaceOf(machine)).data]);
  };

  it.each([32, 128, 200])("at grey %i is the read noise and the shot noise of that much light", (grey) => {
    expect(noiseAt(grey, { noise: 0, shotNoise: 6 }) / Math.sqrt((36 * grey) / 128)).toBeCloseTo(1, 1);
    expect(noiseAt(grey, { noise: 5, shotNoise: 4 }) / Math.sqrt(25 + (16 * grey) / 128)).toBeCloseTo(1, 1);
  });

  it("is unrelated between any two of four neighbours, though they are drawn together", () => {
    const machine = overhead({ powder: { grain: 0 }, sensor: { noise: 12 } }, 320);
    const { data } = shoot(machine, surfaceOf(machine));
    const pixels = [0, 1, 2, 3].map((place) => [...data].filter((_, at) => at % 4 === place));
    pixels.forEach((one, at) => {
      for (const other of pixels.slice(at + 1)) expect(Math.abs(correlation(one, other))).toBeLessThan(0.03);
    });
  });

  it("keeps its strength beside the roughest grain that a profile may state", () => {
    const machine = overhead({ powder: { grain: 0.2, grey: 128 }, sensor: { noise: 30, shotNoise: 20 } });
    const all = [...shoot(machine, surfaceOf(machine)).data];
    expect(Math.abs(mean(all) - 128)).toBeLessThan(1);
    expect(spread(all) / Math.hypot(0.2 * 128, 30, 20)).toBeCloseTo(1, 1);
  });

  it("follows the light within one frame", () => {
    const sensor = { noise: 0, shotNoise: 6 };
    const machine = overhead({ powder: { grain: 0, grey: 90 }, melt: PLAIN_METAL, sensor });
    const image = shoot(machine, surfaceOf(machine, [{ box: [0, 0, 150, 75], material: Material.melt }]));
    const ratio = spread(greys(image, [0, 0, 150, 70])) / spread(greys(image, [0, 80, 150, 150]));
    expect(ratio).toBeCloseTo(Math.SQRT2, 1);
  });
});

describe.each([
  ["grain", { powder: { grain: 0.1 }, sensor: { noise: 0 } }],
  ["noise", { powder: { grain: 0 }, sensor: { noise: 12 } }],
])("%s does not repeat", (_, look) => {
  const machine = overhead(look, 640);
  const [frame, next] = [5, 6].map((layer) => shoot(machine, surfaceOf(machine, [], { layer })));

  it("at the period of its texture, nor in the next layer", () => {
    const at = (image, x, y) => greys(image, [x, y, x + 128, y + 128]);
    const others = [
      at(frame, 256, 0),
      at(frame, 0, 256),
      at(frame, 256, 256),
      at(frame, 64, 32),
      at(next, 0, 0),
    ];
    for (const other of others) expect(Math.abs(correlation(at(frame, 0, 0), other))).toBeLessThan(0.06);
  });

  it("in any short stretch of a row", () => {
    const stretches = [frame, next].flatMap(({ data }) => {
      const text = Buffer.from(data).toString("latin1");
      return Array.from({ length: text.length / 4 }, (_value, at) => text.slice(2 * at, 2 * at + 16));
    });
    expect(new Set(stretches).size / stretches.length).toBeGreaterThan(0.9999);
  });
});

describe("formats", () => {
  const take = (sensor, look = {}) => {
    const machine = overhead({ ...look, sensor }, 147);
    const surface = surfaceOf(machine, [{ box: [20, 30, 100, 90], material: Material.melt }]);
    return { frame: new Camera(machine, 1).photograph(surface)[0], sensor: machine.look.sensor };
  };

  it.each([12, 16])("%i bits resolve what 8 cannot, and saturate at their own white", (bits) => {
    const look = { powder: { grain: 0, grey: 200.125 }, melt: PLAIN_METAL };
    const { image, samples } = take({ bits, noise: 1 / 16 }, look).frame;
    const powder = [...samples.subarray(0, 147 * 25)].map((level) => level / 2 ** (bits - 8));
    expect(new Set(image.data.subarray(0, 147 * 25))).toEqual(new Set([200]));
    expect(mean(powder) - 0.5).toBeCloseTo(200.125, 1);
    expect(spread(powder)).toBeCloseTo(1 / 16, 2);
    expect(new Set(powder).size).toBeGreaterThan(bits === 16 ? 12 : 6);
    expect(Math.max(...samples)).toBe(2 ** bits - 1);
  });

  it.each([
    [8, "grey"],
    [12, "grey12"],
    [16, "grey16"],
  ])("%i bits travel as %s, and decode as a file of them does", async (bits, format) => {
    const { frame, sensor } = take({ bits });
    const sent = await encodeFrame(frame, sensor);
    const file = await encodeGrey({ ...frame.image, data: frame.samples ?? frame.image.data }, "png");
    expect([sent.format, sent.data.length]).toEqual([format, 147 * 147 * Math.ceil(bits / 8)]);
    for (const { data } of [await decodeFrame(sent), await readGreyImage(file), frame.image]) {
      expect(Buffer.compare(data, take({}).frame.image.data)).toBe(0);
    }
  });

  it("a dark 16-bit frame stays dark", async () => {
    const { frame, sensor } = take(
      { bits: 16, noise: 0 },
      { powder: { grey: 10 }, melt: { brightness: 0.2 } },
    );
    const dark = { ...frame, samples: frame.samples.map((level) => Math.min(level, 3000)) };
    expect(mean([...(await decodeFrame(await encodeFrame(dark, sensor))).data])).toBeLessThan(11);
  });

  it("a lower JPEG quality gives fewer bytes and more error", async () => {
    const [low, high] = await Promise.all(
      [30, 95].map(async (jpegQuality) => {
        const { frame, sensor } = take({ jpegQuality });
        const sent = await encodeFrame(frame, sensor);
        const { data } = await decodeFrame(sent);
        return { sent, error: spread([...data].map((grey, at) => grey - frame.image.data[at])) };
      }),
    );
    expect([low.sent.format, low.sent.data[0], low.sent.data[1]]).toEqual(["jpeg", 0xff, 0xd8]);
    expect(low.sent.data.length).toBeLessThan(high.sent.data.length / 2);
    expect(low.error).toBeGreaterThan(2 * high.error);
  });

  it("refuses what cannot be", async () => {
    const picture = { format: "grey16", width: 20, height: 20, data: new Uint8Array(400) };
    await expect(decodeFrame(picture)).rejects.toThrow("has 400 bytes, but 20×20 pixels of grey16 take 800");
    await expect(decodeFrame({ ...picture, format: "rgb" })).rejects.toThrow('format is "rgb"');
    const look = { sensor: { bits: 16, jpegQuality: 80 } };
    expect(() => machineSchema.parse({ ...overhead(), look })).toThrow("JPEG holds 8 bits");
  });
});
