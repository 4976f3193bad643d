import { renameSync, rmSync } from "node:fs";
import { parse as parseCsv } from "csv-parse/sync";
import { expect, test } from "vitest";
import { bracketStl } from "./bracket.ts";
import { follow } from "./follow.ts";

const LAST_FRAMES = ["recoat", "exposure"].map((phase) => `images/${phase}/layer-00016.png`);

test("an engineer's report passes the sound part, and names the streak across the other", async () => {
  const guide = follow("real-machine.md");
  guide.write("bracket.stl", bracketStl(0.64));
  const parts = [
    { file: "bracket.stl", at: [80, 170] },
    { file: "bracket.stl", at: [170, 80], rotateDeg: 90 },
  ];
  const faults = [{ kind: "streak", fromLayer: 11, atMm: 72, widthMm: 1.5, heightUm: -60 }];
  guide.write("machine.json", JSON.stringify({ parts, faults }));
  await guide.aside("bedtwin render machine.json --calibration --out photos");
  await guide.aside("bedtwin render machine.json --view raw --layers 1-16 --out images");
  // A camera writes frames and nothing else.
  for (const name of ["references", "labels", "render.json"])
    rmSync(guide.path(`images/${name}`), { recursive: true });
  for (const frame of LAST_FRAMES) renameSync(guide.path(frame), guide.path(`${frame}.part`));

  expect(await guide.run("bedtwin calibrate")).toContain("--calibration camera.yaml");

  const monitor = guide.start("bedtwin monitor");
  await monitor.printed(/Waiting for new frames/);
  for (const frame of LAST_FRAMES) renameSync(guide.path(`${frame}.part`), guide.path(frame));
  await monitor.printed(/bedtwin report 1/);
  const narration = await monitor.ctrlC();
  expect(narration).toMatch(/^Layer 1[12] .*streak/im);
  expect(narration).not.toMatch(/^Layer (\d|10) |is taken to/m);

  await guide.run("bedtwin report");
  const tableOf = (file) => parseCsv(guide.read(file), { bom: true, columns: true, cast: true });
  const layers = tableOf("build-1.csv");
  expect(layers).toHaveLength(32);
  expect(layers.filter(({ layer }) => layer === 8)).toMatchObject([
    { name: "Left bracket", partVerdict: "good", referenceAreaMm2: expect.closeTo(440, -1.3) },
    { name: "Right bracket", partVerdict: "review", areaMm2: expect.closeTo(440, -2) },
  ]);
  expect(Math.max(...layers.map(({ centroidDistanceMm }) => centroidDistanceMm))).toBeLessThan(0.5);
  expect(tableOf("build-1.incidents.csv")).toMatchObject([{ kind: "streak", lastLayer: 16, parts: 2 }]);
  expect(guide.read("build-1.html")).toMatch(/Completed.*Right bracket.*data:image/s);
});
