import { SUPPORT } from "@bedtwin/scene";
import { describe, expect, test } from "vitest";
import { Analyser } from "../src/pipeline/analyser.ts";
import { bedOf, GREY, POWDER, spansOf, thresholdSegmenter } from "./drawing.ts";
import { block, frames, grid, plan } from "./drawn-build.ts";

const kinds = (result) => result.defects.map((defect) => defect.kind);

/** Gives a function that recoats and exposes one layer, and returns the second result. */
function layers(segmenter = thresholdSegmenter, reference = plan) {
  const analyser = new Analyser(segmenter, { grid, recoatDirection: "+x" });
  let layer = 0;
  const look = (phase, boxes) =>
    analyser.analyse({ layer, phase, attempt: 1 }, bedOf(grid, boxes), spansOf(grid, reference));
  return async (recoated, exposed) => {
    layer++;
    if (recoated) await look("recoat", recoated);
    return look("exposure", exposed);
  };
}

/** A model that takes these boxes for metal after every exposure. */
function seeing(boxes) {
  const metal = spansOf(
    grid,
    boxes.map((box) => [...box.slice(0, 4), 1]),
  );
  const segment = async (bed, phase) => ({
    ...(await thresholdSegmenter.segment(bed, phase)),
    metal: phase === "exposure" ? metal : new Uint16Array(),
  });
  return { name: "fixed", segment };
}

describe("no deviation is made by", () => {
  const bulge = [90, 66, 18, 18];

  test("the laser's glow, which has a halo", async () => {
    const halo = (grey) => [84, 58, 32, 34, grey];
    expect(kinds(await layers()(undefined, [block, bulge]))).toEqual(["deviation"]);
    expect(kinds(await layers()(undefined, [halo(160), block, bulge]))).toEqual([]);
    expect(kinds(await layers()([], [halo(140), block, bulge]))).toEqual([]);
    expect(kinds(await layers()([halo(140)], [halo(140), block, bulge]))).toEqual(["deviation"]);
  });

  test("glare that was there before the laser", async () => {
    const glare = [200, 150, 24, 9];
    expect(kinds(await layers()([glare], [block, glare]))).toEqual([]);
    expect(kinds(await layers()([], [block, glare]))).toEqual(["deviation"]);
  });

  test("metal that is as grey as powder, but has a new texture", async () => {
    const lit = [60, 60, 10, 30];
    const tracks = Array.from({ length: 7 }, (_, at) => [70 + 3 * at, 60, 1, 30, 140]);
    const layer = layers();
    expect((await frames(6, () => layer([], [lit, ...tracks]))).flatMap(kinds)).toEqual([]);
    expect(kinds(await layers()(tracks, [lit, ...tracks]))).toEqual(["deviation"]);
    expect(kinds(await layers()([], tracks))).toEqual(["deviation"]);
  });
});

describe("after exposure", () => {
  test("a dark part is no lump, but a lump on a bright part is", async () => {
    const layer = () => layers(seeing([block]));
    expect(kinds(await layer()([], [[...block, GREY.debris]]))).toEqual([]);
    expect(kinds(await layer()([], [block, [72, 72, 4, 4, GREY.debris]]))).toEqual(["debris"]);
  });

  test("a planned support is no spatter", async () => {
    const support = [120, 60, 32, 32];
    const exposed = [block, [...support, GREY.spatter]];
    const planned = [...plan, [...support, SUPPORT | 1]];
    expect(kinds(await layers(thresholdSegmenter, planned)([], exposed))).toEqual([]);
    expect(kinds(await layers()([], exposed))).toEqual(["spatter"]);
  });
});

describe("powder that darkens during exposure", () => {
  const film = (left) => [left, 90, 36, 45, POWDER - 9];

  async function afterCleanLayer(exposed, segmenter = thresholdSegmenter) {
    const layer = layers(segmenter);
    await layer([], [block]);
    return layer([], exposed);
  }

  test("is soot beside the melt, though the model misses it", async () => {
    const { defects, action } = await afterCleanLayer([block, film(54)]);
    expect(action).toBe("alarm");
    expect(defects).toMatchObject([{ kind: "spatter", areaMm2: expect.closeTo(180) }]);
  });

  test("is no deviation where the model takes some of it for dark metal", async () => {
    const layer = layers(seeing([block, [66, 99, 12, 12]]));
    const dark = [...block, 105];
    await layer([], [dark]);
    expect(kinds(await layer([], [dark, film(54)]))).toEqual(["spatter"]);
  });

  test("is no soot far from the melt, nor where it does so in every layer", async () => {
    expect(kinds(await afterCleanLayer([block, film(207)]))).toEqual([]);
    const layer = layers();
    expect((await frames(3, () => layer([], [block, film(54)]))).flatMap(kinds)).toEqual([]);
  });
});
