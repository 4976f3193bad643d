import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encodeGrey, paintSpans } from "@bedtwin/scene";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readBuild } from "../src/fit/read-build.ts";
import { sampleFrames } from "../src/fit/sample.ts";
import { readOwnBuilds } from "../src/train/own-builds.ts";

const SIDE = 320;
const folder = mkdtempSync(join(tmpdir(), "bedtwin-zones-"));
const flags = {
  phase: "exposure",
  bedMm: 100,
  recoatAxis: "x",
  ignore: [[200, 40, 280, 40, 280, 120, 200, 120]],
};

/** A part, and in the ignored zone a smear that is nearly as grey as the powder. */
beforeAll(async () => {
  const isPart = (x, y) => x >= 150 && x < 190 && y >= 60 && y < 100;
  const isSmear = (x, y) => x >= 210 && x < 270 && y >= 50 && y < 110;
  const grain = (x, y) => (x * x * 7 + y * y * 13 + x * y) % 5;
  const greys = {
    frames: (x, y) => (isPart(x, y) ? 220 : isSmear(x, y) ? 112 : 120) + grain(x, y),
    references: (x, y) => (isPart(x, y) ? 255 : 0),
  };
  for (const [name, greyAt] of Object.entries(greys)) {
    const data = Uint8Array.from({ length: SIDE * SIDE }, (_, at) =>
      greyAt(at % SIDE, Math.floor(at / SIDE)),
    );
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "1.png"), await encodeGrey({ width: SIDE, height: SIDE, data }, "png"));
  }
});
afterAll(() => rmSync(folder, { recursive: true }));

test("fit measures no powder in an ignored zone", async () => {
  const powderAtSmear = async (ignore) => {
    const sample = await sampleFrames(folder, { ...flags, ignore });
    const { layout } = (await readBuild(sample, sample.job.calibration, {})).setting;
    return layout.powder[layout.cells.at(240, 80)];
  };
  expect([await powderAtSmear([]), await powderAtSmear(flags.ignore)]).toEqual([1, 0]);
});

test("train sees an ignored zone covered, with labels to match", async () => {
  const [{ bed, metal }] = (await readOwnBuilds({ ...flags, test: [folder] })).testing[0].frames;
  const labels = paintSpans(metal, new Uint8Array(SIDE * SIDE), SIDE, 1);
  expect(bed.data.some((grey) => grey < 120)).toBe(false);
  const at = 80 * SIDE + 225;
  expect([bed.data[at] >= 220, labels[at]]).toEqual([true, 1]);
});
