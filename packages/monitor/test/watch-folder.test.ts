import { readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeGrey } from "@bedtwin/scene";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { Analyser, readSettings } from "../src/index.ts";
import {
  conclusions,
  frameFolder,
  frameOf,
  PART,
  pngOf,
  referenceOf,
  SIZE,
  STREAK,
  until,
} from "./frame-folder.ts";

test("all forms of one frame give the same result, and each is kept as it came", async () => {
  const { put, judgeAll, store } = frameFolder();
  const frame = frameOf(1, [PART, STREAK]);
  const image = () => sharp(frame.data, { raw: { ...SIZE, channels: 1 } });
  const deep = (gain) =>
    encodeGrey({ ...SIZE, data: Uint16Array.from(frame.data, (grey) => grey * gain) }, "png");
  const tiff = async (png) =>
    sharp(await png)
      .toColourspace("grey16")
      .tiff({ compression: "lzw" })
      .toBuffer();
  const turned = () => image().rotate(270).withMetadata({ orientation: 6 });
  const forms = {
    "grey/1.png": encodeGrey(frame, "png"),
    "rgb/1.PNG": image().toColourspace("srgb").png().toBuffer(),
    "rgba/1.png": image().toColourspace("srgb").ensureAlpha().png().toBuffer(),
    "twelve/1.png": deep(16),
    "twelve tiff/1.tif": tiff(deep(16)),
    "sixteen/1.png": deep(257),
    "sixteen tiff/1.tiff": tiff(deep(257)),
    "turned/1.png": turned().png().toBuffer(),
    "turned tiff/1.tif": turned().tiff({ compression: "none" }).toBuffer(),
  };
  for (const [name, bytes] of Object.entries(forms)) put(name, await bytes);
  put("references/plan.png", await referenceOf());
  const builds = await judgeAll({ references: join(store.folder, "../bracket/references") });

  expect(builds).toHaveLength(9);
  const moment = { layer: 1, phase: "exposure", attempt: 1 };
  expect(store.results(1)).toMatchObject([{ defects: [{ kind: "streak" }], parts: [{ areaMm2: 300 }] }]);
  for (const { buildId, job } of builds) {
    expect(conclusions(store, buildId), job.name).toEqual(conclusions(store, 1));
    expect(
      Buffer.compare(
        (await store.pictures.bed(buildId, moment, store.build(buildId).job.grid)).data,
        frame.data,
      ),
    ).toBe(0);
    const sent = await Object.entries(forms).find(([name]) => name.startsWith(`${job.name}/`))[1];
    expect(Buffer.compare(store.pictures.at(buildId, moment)[0].data, sent)).toBe(0);
  }
});

test("takes files in the order of their numbers, and names gaps, duplicates, strays and bad frames", async () => {
  const { put, judgeAll, store, notes, layers, folder } = frameFolder();
  for (const layer of [10, 1, 1000, 2, 4]) put(`layer_${layer}.png`, await pngOf(layer));
  put("layer_2 (copy).png", await pngOf(2));
  put("layer_3.png", "not a picture");
  put("layer_5.png", await encodeGrey({ width: 32, height: 32, data: new Uint8Array(1024) }, "png"));
  for (const stray of ["logo.png", "photo 7.png", "._layer_6.png", "layer_7.png.tmp"])
    put(stray, await pngOf(0));
  const before = readdirSync(folder);
  await judgeAll();

  expect(layers()).toMatch(/^1 2 3\? 4 5\? 6\? 7\? 8\? 9\? 10 11\? .* 999\? 1000$/);
  const reasons = store.results(1).map(({ reason }) => reason);
  expect(reasons[2]).toContain("layer_3.png cannot be read");
  expect(reasons[4]).toContain("32×32");
  expect(notes.join("\n")).toMatch(
    /Left out logo.png, photo 7.png[^]*\(copy\).png is a copy of a frame of layer 2[^]*layers 6–9[^]*layers 11–999/,
  );
  expect(readdirSync(folder)).toEqual(before);
  expect(await judgeAll()).toEqual([]);
});

test.each(["jpeg", "png", "tiff"])(
  "waits for a %s that is half-written at the start, and judges it once",
  async (format) => {
    const { put, write, watch, layers, notes } = frameFolder();
    const whole = await sharp(await pngOf(2))
      .toFormat(format, { compression: "none" })
      .toBuffer();
    put("1.png", await pngOf(1));
    put(`2.${format}`, whole.subarray(0, whole.length >> 1));
    watch();
    await until(() => notes.some((note) => note.startsWith(`2.${format} cannot be read`)));
    write(`2.${format}`, whole);
    await until(() => layers().length > 1);
    expect(layers()).toBe("1 2");
  },
);

test("a file that is not finished holds up no later layer, and is judged if it ever is", async () => {
  const { put, write, watch, layers, store } = frameFolder();
  const whole = await pngOf(2, [STREAK]);
  put("1.png", await pngOf(1));
  put("2.png", whole.subarray(0, 2000));
  put("3.png", await pngOf(3));
  watch();
  await until(() => layers() === "1 2? 3");
  write("2.png", whole);
  write("4.png", await pngOf(4));
  await until(() => layers() === "1 2? 3 2 4");
  expect(store.results(1)[3]).toMatchObject({ late: true, attempt: 2, defects: [{ kind: "streak" }] });
});

test("waits for a layer that is overtaken, and for the other lamps", async () => {
  const { put, write, watch, store, layers } = frameFolder();
  const analyse = vi.spyOn(Analyser.prototype, "analyse");
  for (const name of ["B0001a.png", "B0001b.png", "B0002a.png", "B0002b.png"])
    put(name, await pngOf(name.charCodeAt(4) * name.charCodeAt(5)));
  watch({ patienceS: 600 });
  await until(() => layers() === "1 2");
  for (const name of ["B0004a.png", "B0004b.png", "B0003a.png", "B0003b.png"]) {
    write(name, await pngOf(name.charCodeAt(4) * name.charCodeAt(5)));
    // Long enough for a file to count as finished.
    if (name.endsWith("4b.png") || name.endsWith("3a.png"))
      await new Promise((resolve) => setTimeout(resolve, 700));
  }
  await until(() => store.build(1).lastLayer === 4);
  expect(layers()).toBe("1 2 3 4");
  expect(analyse.mock.calls.map(([, beds]) => beds.length)).toEqual([2, 2, 2, 2]);
  expect(store.pictures.at(1, { layer: 3, phase: "exposure", attempt: 1 }).map(({ lamp }) => lamp)).toEqual([
    1, 2,
  ]);
});

test("outlasts a folder that goes away, and takes one that is written over for the next build", async () => {
  const { put, write, watch, layers, store, folder, notes } = frameFolder();
  for (const layer of [1, 2, 3]) put(`${layer}.png`, await pngOf(layer));
  const stop = watch({ layerCount: 3 });
  await until(() => store.build(1)?.outcome === "completed");
  renameSync(folder, `${folder} away`);
  await until(() => notes.at(-1).includes("cannot be read"));
  renameSync(`${folder} away`, folder);
  write("3.png", await pngOf(3));
  for (const layer of [1, 2]) write(`${layer}.png`, await pngOf(layer + 10));
  await until(() => layers(2) === "1 2");
  expect((await stop()).map(({ outcome }) => outcome)).toEqual(["completed", null]);
  expect(layers(1)).toBe("1 2 3");
});

test("a shorter build that writes over a taller one does not take its height", async () => {
  const { put, judgeAll, store } = frameFolder();
  for (const layer of [1, 2, 3, 4, 5, 6]) put(`${layer}.png`, await pngOf(layer));
  await judgeAll();
  for (const layer of [1, 2, 3]) put(`${layer}.png`, await pngOf(layer + 10));
  await judgeAll();
  expect([1, 2].map((id) => store.build(id).job.layerCount)).toEqual([6, 3]);
});

test("says once when the powder's grain has not shown from the first layer on", async () => {
  const { put, judgeAll, notes } = frameFolder();
  for (const layer of [1, 2, 3, 4, 5]) {
    const data = frameOf(layer, []).data.map((grey) => 128 + (grey - 128) / 4);
    put(`${layer}.png`, await encodeGrey({ ...SIZE, data }, "png"));
  }
  await judgeAll();
  expect(notes.filter((note) => note.includes("grain"))).toEqual([expect.stringContaining("layer 3")]);
});

test("carries on with the same part ids after earlier files have been cleared away", async () => {
  const { put, judgeAll, store, folder } = frameFolder();
  const other = [100, 60, 30, 30, PART[4]];
  for (const [at, parts] of [[PART, other], [other], [other]].entries()) {
    put(`frames/${at + 1}.png`, await pngOf(at, parts));
    put(`references/${at + 1}.png`, await referenceOf(parts));
    await judgeAll();
    rmSync(join(folder, `frames/${at + 1}.png`));
  }
  expect(store.results(1).map(({ parts }) => parts.map(({ id }) => id))).toEqual([[1, 2], [2], [2]]);
  expect(store.builds()).toMatchObject([{ job: { layerCount: 3, parts: [{ id: 1 }, { id: 2 }] } }]);
  expect(store.setups(1)).toMatchObject([{ showsChamber: false }]);
});

test("notes a new policy in the same build, and begins afresh when the phase or the bed is another", async () => {
  const { put, judgeAll, store, layers } = frameFolder();
  put("1.png", await pngOf(1));
  await judgeAll();
  put("2.png", await pngOf(2));
  await judgeAll({ policy: "three-patches" });
  expect(store.setups(1)).toMatchObject([
    { afterLayer: 0, policy: { name: "default" }, showsChamber: true },
    { afterLayer: 1, policy: { name: "three-patches" } },
  ]);
  await judgeAll({ phase: "recoat" });
  await judgeAll({ phase: "recoat", corners: [10, 0, 150, 0, 150, 128, 10, 128] });
  expect([1, 2, 3].map((id) => `${layers(id)} ${store.results(id)[0].phase}`)).toEqual([
    "1 2 exposure",
    "1 2 recoat",
    "1 2 recoat",
  ]);
  expect(store.setups(3)).toMatchObject([{ showsChamber: false }]);
});

test("deletes frames only under a retention rule, oldest first, and never an alarm's or another source's", async () => {
  const { put, judgeAll, store, folder } = frameFolder();
  for (let layer = 1; layer <= 8; layer++) put(`${layer}.png`, await pngOf(layer, layer < 4 ? [STREAK] : []));
  await judgeAll({ policy: "default", corners: [0, 0, 160, 0, 160, 128, 0, 128] });
  const kept = () => readdirSync(join(store.folder, "frames/1")).map((name) => Number.parseInt(name));
  const alarms = store.results(1).flatMap(({ layer, notify }) => (notify.length > 0 ? layer : []));
  expect([kept().length, alarms.length]).toEqual([8, 1]);

  await judgeAll({
    corners: [0, 0, 160, 0, 160, 128, 0, 128],
    retention: { days: 1, gb: (store.pictures.usage(1).bytes * 0.45) / 1e9 },
  });
  expect(kept()).toEqual([...alarms, 7, 8]);
  const pruneLater = (source) => store.pictures.prune(source, { days: 1 }, Date.now() + 2 * 86_400_000);
  expect([await pruneLater("opc.tcp://line7:4840"), await pruneLater(realpathSync(folder))]).toEqual([0, 2]);
  expect([kept(), store.results(1).length]).toEqual([alarms, 8]);
});

test("names every missing setting at once, and records where each given one came from", async () => {
  const { root, put, judgeAll, store } = frameFolder();
  put("1.png", await pngOf(1));
  const none = { phase: undefined, bedMm: undefined, recoatAxis: undefined };
  await expect(judgeAll(none)).rejects.toThrow(/--phase .*--bed-mm .*--recoat-axis .*bedtwin setup/);
  expect(store.builds()).toEqual([]);
  writeFileSync(join(root, "shop.yaml"), "{ phase: recoat, bedMm: 100, recoatAxis: y }");
  await judgeAll(await readSettings({ config: join(root, "shop.yaml"), bedMm: 80 }));
  expect(store.build(1).job).toMatchObject({
    layerUm: null,
    origins: { phase: "config", bedMm: "flag", recoatAxis: "config" },
  });
});

test.each([10, 14, 16])(
  "gives a build of %i bits one scale, whatever its stuck pixels or its lamp do",
  async (bits) => {
    const { put, judgeAll, store, layers } = frameFolder();
    for (const [at, light] of [1, 1, 1 / 20].entries()) {
      const data = Uint16Array.from(frameOf(at).data, (grey) => light * grey * 2 ** (bits - 8)).fill(
        65_535,
        0,
        3,
      );
      put(`${at + 1}.png`, await encodeGrey({ ...SIZE, data }, "png"));
    }
    const [{ job }] = await judgeAll();
    expect([layers(), job.bits, job.origins.bits]).toEqual(["1 2 3?", bits, "frames"]);
    const kept = await store.pictures.bed(1, { layer: 1, phase: "exposure", attempt: 1 }, job.grid);
    expect(Buffer.compare(kept.data.subarray(3), frameOf(0).data.subarray(3))).toBe(0);
    await judgeAll({ bits: bits === 10 ? 16 : 10 });
    expect(layers(2)).toMatch(/^1\? 2\?/);
  },
);

test("takes a build's size from most of its first frames, and a later date for another build", async () => {
  const { put, judgeAll, store, layers } = frameFolder();
  for (const day of [1, 2])
    for (const layer of [1, 2, 3])
      put(`layer_000${layer}_2026030${day}T10000${layer}.png`, await pngOf(3 * day + layer));
  put(
    "layer_0001_20260301T100001.png",
    await encodeGrey({ width: 32, height: 32, data: new Uint8Array(1024) }, "png"),
  );
  await judgeAll();
  expect([layers(1), layers(2), store.results(2)[0].takenAt]).toEqual([
    "1? 2 3",
    "1 2 3",
    "2026-03-02T10:00:01",
  ]);
});

test("misses no frames in a folder that is numbered in twos, and lets no second monitor in", async () => {
  const { put, judgeAll, watch, layers } = frameFolder();
  for (const layer of [2, 4, 6, 10]) put(`${layer}.png`, await pngOf(layer));
  watch();
  await until(() => layers() === "2 4 6 8? 10");
  await expect(judgeAll()).rejects.toThrow("Another monitor is recording");
});

test("refuses what cannot be watched", async () => {
  const { put, judgeAll, folder } = frameFolder();
  await expect(judgeAll()).rejects.toThrow("holds no PNG, JPEG, TIFF or BMP frames");
  put("SI38_1000_039_400_Int_32F.tif", await pngOf(1));
  await expect(judgeAll()).rejects.toThrow("optical tomography, and no photograph of the bed");
  put("1.png", "");
  await expect(judgeAll()).rejects.toThrow("No frame can be judged: 1.png cannot be read (it is empty).");
  put("1.png", await pngOf(1));
  const calibration = {
    widthPx: 99,
    heightPx: 99,
    corners: [
      [0, 0],
      [99, 0],
      [99, 99],
      [0, 99],
    ],
    distortion: 0,
  };
  await expect(judgeAll({ calibration })).rejects.toThrow("is for frames of 99×99");
  await expect(judgeAll({ store: folder })).rejects.toThrow("Choose another --store");
});
