import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspectFolder } from "@bedtwin/monitor";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { thresholdSegmenter } from "../../../packages/monitor/test/drawing.ts";
import { frameFolder, frameOf, PART, SIZE, STREAK } from "../../../packages/monitor/test/frame-folder.ts";
import { startViewer } from "../src/server/index.ts";
import { get } from "./fixture.ts";

const ORIENTATIONS = [1, 2, 3, 4, 5, 6, 7, 8];

/** The file that a camera held this way would write, turned here by EXIF's own table and not by sharp. */
function stored({ width, height, data }, orientation) {
  const isTransposed = orientation > 4;
  const [flipsX, flipsY] = [
    [2, 3, 6, 7],
    [3, 4, 7, 8],
  ].map((those) => those.includes(orientation));
  const raw = isTransposed ? { width: height, height: width, channels: 1 } : { width, height, channels: 1 };
  const pixels = data.map((_, at) => {
    const place = [at % raw.width, Math.floor(at / raw.width)];
    const [x, y] = isTransposed ? place.reverse() : place;
    return data[(flipsY ? height - 1 - y : y) * width + (flipsX ? width - 1 - x : x)];
  });
  return sharp(pixels, { raw }).withMetadata({ orientation }).png().toBuffer();
}

test("the monitor, the viewer and exported masks agree on a frame in each EXIF orientation", async () => {
  const { put, judgeAll, store, root, folder } = frameFolder();
  const upright = frameOf(1, [PART, STREAK]);
  for (const each of ORIENTATIONS) put(`job ${each}/1.png`, await stored(upright, each));
  const builds = await judgeAll();
  const viewer = await startViewer({ store: store.folder, port: 0 });
  onTestFinished(() => viewer.close());

  const seen = [];
  for (const { buildId, job } of builds) {
    const masks = join(root, `masks of ${job.name}`);
    const options = { phase: "exposure", bedMm: 80, recoatAxis: "x", model: thresholdSegmenter, masks };
    const { frames } = await inspectFolder(join(folder, job.name), options);
    seen.push({
      grid: job.grid,
      inspected: frames[0].defects,
      mask: readFileSync(join(masks, "1.png")),
      view: (await get(viewer, `builds/${buildId}/layers/1`)).frame,
      rawView: (await get(viewer, `builds/${buildId}/layers/1?raw=1`)).frame,
    });
  }
  expect(seen).toEqual(ORIENTATIONS.map(() => seen[0]));

  // A streak is one only along the recoater's travel, which is along the upright frame's rows.
  const [{ grid, inspected, mask, view, rawView }] = seen;
  expect([grid, view.photo, rawView.photo]).toMatchObject([SIZE, SIZE, SIZE]);
  expect(inspected).toMatchObject([{ kind: "streak" }]);
  expect(view.findings).toMatchObject(inspected.map(({ kind, box }) => ({ kind, box })));
  const metal = await sharp(mask).autoOrient().toColourspace("b-w").raw().toBuffer();
  expect(metal.equals(upright.data.map((grey) => (grey === PART[4] ? 255 : 0)))).toBe(true);
});
