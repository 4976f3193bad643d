import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { follow } from "./follow.ts";

/** It stands in for a real machine, whose smooth, dull metal the shipped model partly misses. */
const machine = {
  name: "unknown",
  bedMm: [250, 250, 200],
  gridPx: 400,
  recoater: { direction: "+x" },
  gasFlow: "-y",
  camera: {
    widthPx: 400,
    heightPx: 400,
    corners: [
      [0, 0],
      [400, 0],
      [400, 400],
      [0, 400],
    ],
  },
  look: {
    powder: { grey: 100, grain: 0.04 },
    melt: { brightness: 0.88, matte: 0.9, sparkle: 0.05, mottle: 0.03, glints: 0 },
  },
};

test("a model that is trained on the fitted twin gains on a build that neither has seen", async () => {
  const guide = follow("research.md");
  for (const seed of [1, 2]) {
    const parts = [
      { shape: "cylinder", diameterMm: 30 * seed, wallMm: 8, heightMm: 1 },
      { shape: "box", sizeMm: [70, 24, 1], rotateDeg: 25 * seed },
    ];
    guide.write("job.json", JSON.stringify({ seed, machine, parts }));
    await guide.aside(`bedtwin render job.json --layers 5-16 --out build-${seed}`);
    renameSync(guide.path(`build-${seed}/exposure`), guide.path(`build-${seed}/frames`));
  }

  const fitted = await guide.run("bedtwin fit");
  const [, real, twin] = /Part contrast +(\S+) +(\S+)/.exec(fitted).map(Number);
  expect(real).toBeCloseTo(machine.look.melt.brightness, 1);
  expect(Math.abs(twin / real - 1)).toBeLessThan(0.1);

  await guide.run("bedtwin dataset");
  const samples = guide
    .read("data/samples.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(samples.map((sample) => sample.machine)).toEqual(Array(100).fill("my-machine"));

  await guide.run("bedtwin train");
  expect(guide.read("my.card.md")).toContain("synthetic frames of the dataset data");

  const table = await guide.run("bedtwin compare");
  const iouOf = (model) => Number(new RegExp(`^${model}(?: +\\S+){4} +(\\S+)`, "m").exec(table)[1]);
  expect(iouOf("my.onnx")).toBeGreaterThan(Math.max(0.8, iouOf("bedtwin") + 0.1));
});
