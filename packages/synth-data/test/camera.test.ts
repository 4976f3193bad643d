import { bedToImage, gridOf, machineSchema, Rectifier } from "@bedtwin/scene";
import { describe, expect, it } from "vitest";
import { Camera, Material, Random, randomMachine } from "../src/index.ts";
import {
  correlation,
  EOS,
  greys,
  indices,
  mean,
  overhead,
  same,
  shoot,
  spread,
  surfaceOf,
} from "./camera-bench.ts";

const ALL = [0, 0, 150, 150];
const MIDDLE = [50, 50, 100, 100];

describe("randomness", () => {
  const machine = overhead();
  const part = { box: MIDDLE, material: Material.melt };

  it("gives the same frame whatever the camera took before, and another for another seed", () => {
    const camera = new Camera(machine, 0);
    camera.photograph(surfaceOf(machine, [{ box: ALL, material: Material.debris }], { layer: 2 }));
    const [{ image }] = camera.photograph(surfaceOf(machine, [part]));
    expect(same(image, shoot(machine, surfaceOf(machine, [part]), 0))).toBe(true);
    expect(same(image, shoot(machine, surfaceOf(machine, [part]), 1))).toBe(false);
  });

  it("keeps the grain through a layer, and renews it with each stroke", () => {
    const at = (moment) => greys(shoot(machine, surfaceOf(machine, [], moment)), ALL);
    expect(correlation(at({}), at({ phase: "recoat" }))).toBeGreaterThan(0.7);
    expect(Math.abs(correlation(at({}), at({ layer: 6 })))).toBeLessThan(0.05);
    expect(Math.abs(correlation(at({}), at({ attempt: 2 })))).toBeLessThan(0.05);
  });

  it("adds Gaussian noise of the stated strength, new in every frame", () => {
    const noisy = overhead({ powder: { grain: 0, grey: 120 }, sensor: { noise: 8 } });
    const frames = [1, 2, 3, 4, 5, 6].map((layer) =>
      greys(shoot(noisy, surfaceOf(noisy, [], { layer })), ALL),
    );
    const all = frames.flat();
    expect(mean(all)).toBeCloseTo(120, 0);
    expect(spread(all)).toBeCloseTo(8, 0);
    expect(mean(all.map((grey) => Number(Math.abs(grey - 120) > 16)))).toBeCloseTo(0.039, 2);
    for (const other of frames.slice(1)) expect(Math.abs(correlation(frames[0], other))).toBeLessThan(0.05);
  });

  it("changes no far pixel when a lump is added", () => {
    const others = [{ box: [100, 100, 400, 400], material: Material.melt }];
    const lump = { box: [420, 300, 430, 310], material: Material.debris, heightUm: () => 900 };
    const [before, after] = [others, [...others, lump]].map(
      (boxes) => shoot(EOS, surfaceOf(EOS, boxes)).data,
    );
    const centre = new Float64Array(2);
    bedToImage(EOS.camera)(425 / 750, 305 / 750, centre);
    const distances: number[] = [];
    before.forEach((grey, at) => {
      if (grey !== after[at]) distances.push(Math.hypot((at % 1280) - centre[0], at / 1280 - centre[1]));
    });
    expect(distances.length).toBeGreaterThan(100);
    expect(Math.max(...distances)).toBeLessThan(16);
  });
});

describe("eos-m290, rectified, matches the real machine", () => {
  const camera = new Camera(EOS, 1);
  const rectifier = new Rectifier(EOS.camera, gridOf(EOS));
  const bedOf = (boxes, moment) =>
    rectifier.rectify(camera.photograph(surfaceOf(EOS, boxes, moment))[0].image);
  const clean = bedOf([]);
  const ratio = (image, box) => mean(greys(image, box)) / mean(greys(clean, box));

  it("in powder and light", () => {
    const grey = mean(greys(clean, [0, 0, 750, 750]));
    expect(grey).toBeGreaterThan(124);
    expect(grey).toBeLessThan(130);
    const blocks = indices([0, 0, 30, 30], 30).map((at) => [25 * (at % 30), 25 * Math.floor(at / 30)]);
    const light = blocks.map(([x, y]) => mean(greys(clean, [x, y, x + 25, y + 25])) / grey);
    expect(Math.abs(Math.min(...light) - 0.84)).toBeLessThan(0.05);
    expect(Math.abs(Math.max(...light) - 1.18)).toBeLessThan(0.05);
    const next = greys(bedOf([], { layer: 6 }), [200, 200, 400, 400]);
    const grain =
      spread(greys(clean, [200, 200, 400, 400]).map((value, at) => value - next[at])) / Math.SQRT2;
    expect(Math.abs(grain / 2.4 - 1)).toBeLessThan(0.15);
  });

  it("in melted metal", () => {
    // The real figures come from walls and small blocks spread over the bed.
    const boxes = [150, 350, 550].flatMap((x) => [
      [x, 120, x + 6, 630],
      [x + 30, 360, x + 80, 400],
    ]);
    const parts = boxes.map((box) => ({ box, material: Material.melt }));
    const beds = [1, 2, 3, 4, 5].map((layer) => bedOf(parts, { layer }));
    const metal = beds.flatMap((bed) => boxes.flatMap((box) => greys(bed, box)));
    const powder = mean(boxes.flatMap((box) => greys(clean, box)));
    expect(mean(metal) / powder).toSatisfy((times) => times > 1.5 && times < 1.9);
    expect(mean(metal.map((grey) => Number(grey >= 250)))).toSatisfy((share) => share > 0.19 && share < 0.52);
    expect(mean(metal.map((grey) => Number(grey < 1.15 * powder)))).toSatisfy(
      (share) => share > 0.04 && share < 0.15,
    );
  });

  it.each([
    ["a streak", { box: [0, 300, 750, 306], heightUm: () => 80 }, 0.9, 0.94],
    ["stale powder", { box: [0, 300, 200, 400], material: Material.stale }, 0.88, 0.92],
    ["debris", { box: [300, 300, 320, 320], material: Material.debris }, 0.2, 0.55],
    ["a support", { box: [300, 300, 360, 360], material: Material.support }, 0.85, 0.98],
    ["soot", { box: [300, 300, 360, 360], soot: 255 }, 0.65, 0.75],
    ["raised metal", { box: [300, 300, 320, 320], material: Material.raised, heightUm: () => 60 }, 0.6, 0.95],
  ])("in %s", (_, top, least, most) => {
    expect(ratio(bedOf([top]), top.box)).toSatisfy((times) => times > least && times < most);
  });

  it("in hopping, whose crests shine more than its troughs darken", () => {
    const bed = bedOf([{ box: [300, 0, 360, 750], heightUm: (x) => 40 * Math.sin((2 * Math.PI * x) / 12) }]);
    const profile = indices([312, 0, 348, 1], 750).map((x) => ratio(bed, [x, 100, x + 1, 600]));
    expect(Math.max(...profile)).toBeCloseTo(1.1, 1);
    expect(Math.min(...profile)).toBeCloseTo(0.96, 1);
  });
});

describe("optics", () => {
  const flat = {
    powder: { grain: 0, grey: 100 },
    melt: { brightness: 2, matte: 1, glints: 0, rim: 0 },
    sensor: { noise: 0 },
  };

  it("draws a plain look exactly, at a width that is no multiple of four", () => {
    const machine = overhead(flat, 147);
    const surface = surfaceOf(machine, [{ box: [20, 30, 147, 90], material: Material.melt }]);
    expect(same(shoot(machine, surface), { data: surface.material.map((kind) => (kind ? 200 : 100)) })).toBe(
      true,
    );
  });

  it("blurs an edge by the stated amount, and loses no light", () => {
    const machine = overhead({ ...flat, sensor: { noise: 0, blurMm: 0.5 } });
    const row = greys(
      shoot(machine, surfaceOf(machine, [{ box: MIDDLE, material: Material.melt }])),
      [40, 75, 61, 76],
    );
    const steps = row.slice(1).map((grey, at) => (grey - row[at]) / 100);
    expect(steps.reduce((sum, step) => sum + step)).toBeCloseTo(1, 5);
    expect(Math.sqrt(steps.reduce((sum, step, at) => sum + step * (at - 9) ** 2, 0))).toBeCloseTo(1.5, 0);
  });

  it("saturates at black and white without wrapping round", () => {
    const machine = overhead({
      ...flat,
      powder: { grey: 250, grain: 0.05 },
      debris: { brightness: 0.05, glints: 0 },
      sensor: { noise: 20 },
    });
    const boxes = [
      { box: [0, 0, 150, 50], material: Material.melt },
      { box: [0, 100, 150, 150], material: Material.debris },
    ];
    const image = shoot(machine, surfaceOf(machine, boxes));
    expect(Math.min(...greys(image, [0, 0, 150, 50]))).toBe(255);
    expect(Math.min(...greys(image, [0, 100, 150, 150]))).toBe(0);
    expect(Math.max(...greys(image, [0, 100, 150, 150]))).toBeLessThan(120);
  });

  it("misses no part of the bed under steep perspective", () => {
    const corners = [
      [130, 20],
      [170, 20],
      [290, 180],
      [10, 180],
    ];
    const machine = machineSchema.parse({
      ...overhead(flat, 300),
      camera: { widthPx: 300, heightPx: 200, corners },
    });
    const part = { box: [100, 10, 130, 280], material: Material.melt };
    const everything = surfaceOf(machine, [{ box: [0, 0, 300, 300] }, part]);
    expect(same(shoot(machine, surfaceOf(machine, [part])), shoot(machine, everything))).toBe(true);
  });

  it("takes a frame under each lamp, in which a slope is lit from that side", () => {
    const lamps = [0, 180].map((azimuthDeg) => ({ azimuthDeg, falloff: 0 }));
    const machine = overhead({ ...flat, light: { lamps, framePerLamp: true, vignette: 0 } });
    const facingRight = { box: [50, 0, 100, 150], heightUm: (x) => 20 * (100 - x) };
    const frames = new Camera(machine, 1).photograph(surfaceOf(machine, [facingRight]));
    expect(frames.map(({ lamp, image }) => [lamp, Math.sign(image.data[75 * 150 + 75] - 100)])).toEqual([
      [1, 1],
      [2, -1],
    ]);
  });

  it("alternates scan stripes of the stated width, and turns them in each layer", () => {
    const machine = overhead(
      {
        ...flat,
        melt: {
          ...flat.melt,
          brightness: 1.5,
          matte: 0,
          sparkle: 0,
          mottle: 0,
          tracks: 0,
          tilt: 0,
          sheen: 0,
          stripeTurnDeg: 90,
        },
      },
      300,
    );
    // Edges met along rows and along columns give the stripes' direction and width.
    const edges = (layer) => {
      const image = shoot(
        machine,
        surfaceOf(machine, [{ box: [0, 0, 300, 300], material: Material.melt }], { layer }),
      );
      const inner = indices([5, 5, 295, 295], 300);
      return [1, 300].map((step) =>
        mean(inner.map((at) => Number(image.data[at] !== image.data[at + step]))),
      );
    };
    const [first, second] = [edges(1), edges(2)];
    expect(1 / Math.hypot(...first) / 3).toBeCloseTo(7, 0);
    expect(second).toEqual([expect.closeTo(first[1], 2), expect.closeTo(first[0], 2)]);
  });
});

describe("isVisible", () => {
  const sees = (top, look) => {
    const machine = overhead(look);
    const camera = new Camera(machine, 1);
    const surface = surfaceOf(machine, [top]);
    camera.photograph(surface);
    return camera.isVisible(surface.disturbed);
  };

  it("needs a width of two pixels", () => {
    expect(sees({ box: [0, 70, 150, 72], heightUm: () => 80 })).toBe(true);
    expect(sees({ box: [0, 70, 150, 71], heightUm: () => 80 })).toBe(false);
  });

  it("needs a contrast of 3%", () => {
    expect(sees({ box: MIDDLE, soot: 40 })).toBe(true);
    expect(sees({ box: MIDDLE, soot: 15 })).toBe(false);
  });

  it("needs six times the noise over its area", () => {
    const noisy = { sensor: { noise: 12 } };
    expect(sees({ box: [70, 70, 73, 73], material: Material.stale }, noisy)).toBe(false);
    expect(sees({ box: [70, 70, 80, 80], material: Material.stale }, noisy)).toBe(true);
  });
});

it("draws valid random machines, with both bright and dark metal", () => {
  const machines = Array.from({ length: 300 }, (_, seed) =>
    randomMachine(new Random(seed, "test"), { gridPx: 64, view: "oblique", plain: seed % 5 === 0 }),
  );
  const brightness = machines.map(({ look }) => look.melt.brightness);
  expect(Math.min(...brightness)).toBeLessThan(0.6);
  expect(Math.max(...brightness)).toBeGreaterThan(2);
  for (const machine of machines) expect(gridOf(machine).mmPerPx).toSatisfy((mm) => mm >= 0.1 && mm <= 0.55);
});
