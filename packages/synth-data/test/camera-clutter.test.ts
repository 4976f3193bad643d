import { MACHINES, machineSchema } from "@bedtwin/scene";
import { expect, it } from "vitest";
import { Material } from "../src/index.ts";
import { greys, mean, overhead, shoot, spread, surfaceOf } from "./camera-bench.ts";

const SMOOTH = { powder: { grain: 0 }, sensor: { noise: 0 } };
const PART = [{ box: [60, 60, 90, 90], material: Material.melt }];

/** Each pixel under a look, as a share of what it is without that look. */
function change(look, marks = []) {
  const [before, after] = [SMOOTH, { ...SMOOTH, ...look }].map((each) => {
    const machine = overhead(each);
    return shoot(machine, surfaceOf(machine, marks)).data;
  });
  return Array.from(after, (grey, at) => grey / before[at]);
}

it.each([
  ["dirt", { dirt: 4 }, [0.6, 0.97], [1, 1]],
  ["glare", { glare: 2 }, [1, 1], [1.1, 2.5]],
  ["bolt holes", { boltHoles: 0.2 }, [0.6, 0.95], [1.02, 1.4]],
])("%s darkens or brightens some of the frame", (_, chamber, [least, dimmest], [brightest, most]) => {
  const gains = change({ chamber }).toSorted((a, b) => a - b);
  expect(gains[0]).toSatisfy((gain) => gain >= least && gain <= dimmest);
  expect(gains.at(-1)).toSatisfy((gain) => gain >= brightest && gain <= most);
  expect(gains[gains.length >> 1]).toBe(1);
});

it("the laser glows only where something is being melted", () => {
  const look = { light: { ...overhead(SMOOTH).look.light, laserGlow: 1 } };
  expect(change(look).every((gain) => gain === 1)).toBe(true);
  expect(change(look, PART).filter((gain) => gain > 1.1).length).toBeGreaterThan(50);
});

it("a bare plate is darker and rougher than powder", () => {
  const machine = overhead(SMOOTH);
  const image = shoot(machine, surfaceOf(machine, [{ box: [0, 0, 150, 70], material: Material.plate }]));
  const [plate, powder] = [greys(image, [0, 0, 150, 60]), greys(image, [0, 80, 150, 140])];
  expect(mean(plate) / mean(powder)).toBeLessThan(0.8);
  expect(spread(plate)).toBeGreaterThan(5 + spread(powder));
});

it("each pattern has walls of its own, round the same bed", () => {
  const [first, second] = [1, 2].map((pattern) => {
    const machine = machineSchema.parse({
      ...MACHINES["eos-m290"],
      look: { ...SMOOTH, chamber: { pattern } },
    });
    return shoot(machine, surfaceOf(machine));
  });
  const [bed, wall] = [
    [300, 200, 900, 800],
    [0, 300, 120, 400],
  ];
  expect(greys(first, bed).join() === greys(second, bed).join()).toBe(true);
  expect(greys(first, wall).join() === greys(second, wall).join()).toBe(false);
  expect(spread(greys(first, wall))).toBeGreaterThan(5);
});
