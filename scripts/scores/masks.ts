import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspectFolder, type Segmenter } from "@bedtwin/monitor";
import {
  countPixels,
  intersectSpans,
  iouOf,
  listLayerImages,
  overlapOf,
  type Point,
  poolOverlaps,
  readGreyImage,
  readReferenceImage,
  type Spans,
  SpanWriter,
  toSpans,
} from "@bedtwin/scene";
import { type MachineName, MACHINES } from "./labels.ts";
import { type Score, share } from "./score.ts";

/** Model-labelled centres of the parts in two `slm-cnn` frames. A square of this half-side lies inside each. */
// prettier-ignore
const PART_CENTRES: Record<string, Point[]> = {
  "13mm_649um.png": [[491, 60], [611, 120], [456, 184], [661, 206], [555, 271], [678, 355], [437, 379], [595, 433], [524, 551], [690, 626]],
  "9mm_50um.png": [
    [255, 151], [395, 176], [718, 224], [227, 260], [339, 259], [480, 287], [690, 316], [164, 347], [283, 371], [424, 399],
    [522, 430], [739, 393], [201, 454], [368, 482], [729, 482], [313, 564],
  ],
};
const INSIDE_PX = 14;
const FILLED_SHARE = 0.9;

/** The publisher's labels of `ornl-eos` give parts this grey. */
const PART_GREY = 128;

/** What `inspect --phase exposure --masks` makes of a frame or a folder, with no reference to go by. */
export async function metalMasks(
  source: string,
  machine: MachineName,
  model: Segmenter,
  withBefore = false,
): Promise<Spans[]> {
  const masks = await mkdtemp(join(tmpdir(), "bedtwin-masks-"));
  try {
    // A stated phase would leave out the frames after a recoat.
    const only = withBefore ? undefined : "exposure";
    const { frames } = await inspectFolder(source, { ...MACHINES[machine], phase: only, masks, model });
    return await Promise.all(
      frames
        .filter(({ phase }) => phase === "exposure")
        .map(
          async ({ file }) => (await readReferenceImage(join(masks, file.replace(/\.\w+$/, ".png")))).spans,
        ),
    );
  } finally {
    await rm(masks, { recursive: true });
  }
}

/** With both folders, each frame after exposure has the one before it. */
export async function scoreOrnlEosMasks(real: string, model: Segmenter, withBefore = false): Promise<Score> {
  const masks = await metalMasks(
    join(real, "ornl-eos", withBefore ? "" : "after-exposure"),
    "ornl-eos",
    model,
    withBefore,
  );
  const labels = await Promise.all(
    (await listLayerImages(join(real, "ornl-eos", "labels"))).map(({ path }) => readGreyImage(path)),
  );
  const overlaps = labels.map(({ data, width }, at) =>
    overlapOf(
      masks[at],
      toSpans(
        data.map((grey) => +(grey === PART_GREY)),
        width,
      ),
    ),
  );
  return {
    measure: "Parts, IoU",
    set: `ornl-eos${withBefore ? ", with the frame before" : ""}`,
    value: iouOf(poolOverlaps(overlaps)),
    target: 0.9,
  };
}

export async function scoreFilledParts(real: string, model: Segmenter): Promise<Score> {
  const filled: boolean[] = [];
  for (const [file, centres] of Object.entries(PART_CENTRES)) {
    const [mask] = await metalMasks(join(real, "slm-cnn", file), "slm-cnn", model);
    for (const [x, y] of centres) {
      const square = new SpanWriter();
      for (let row = y - INSIDE_PX; row < y + INSIDE_PX; row++)
        square.add(row, x - INSIDE_PX, x + INSIDE_PX, 1);
      filled.push(countPixels(intersectSpans(square.finish(), mask)) >= FILLED_SHARE * (2 * INSIDE_PX) ** 2);
    }
  }
  return share("Dark and bright parts filled", "slm-cnn", filled, 24 / 26);
}
