import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { encodeGrey } from "@bedtwin/scene";
import { onTestFinished, vi } from "vitest";
import { Store, watchSource } from "../src/index.ts";
import { draw, GREY, METAL, thresholdSegmenter } from "./drawing.ts";

export const SIZE = { width: 160, height: 128 };
export const PART = [20, 20, 40, 30, METAL];
export const STREAK = [24, 100, 100, 2, GREY.streak];

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });

/** Powder that is new in every layer, with `[left, top, width, height, grey]` boxes on it. */
export function frameOf(seed, boxes = [PART]) {
  let state = seed * 7919 + 1;
  const powder = Uint8Array.from({ length: SIZE.width * SIZE.height }, () => {
    state = (state * 48_271) % 0x7fffffff;
    return 122 + (state % 12);
  });
  return { ...SIZE, data: draw(powder, SIZE.width, boxes) };
}

export const pngOf = (seed, boxes) => encodeGrey(frameOf(seed, boxes), "png");

export function referenceOf(boxes = [PART]) {
  const white = boxes.map((box) => box.with(4, 255));
  return encodeGrey(
    { ...SIZE, data: draw(new Uint8Array(SIZE.width * SIZE.height), SIZE.width, white) },
    "png",
  );
}

/** A folder for a machine to write to, and a store beside it. Everything ends with the test. */
export function frameFolder() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "bedtwin-folder-")));
  const folder = join(root, "bracket");
  mkdirSync(folder);
  const store = new Store(join(root, "store"), { isRepeatable: true });
  const notes = [];
  const stops = [];
  onTestFinished(async () => {
    await Promise.allSettled(stops.map((stop) => stop()));
    store.close();
    rmSync(root, { recursive: true });
  });
  const settings = {
    store: store.folder,
    model: thresholdSegmenter,
    phase: "exposure",
    bedMm: 80,
    recoatAxis: "x",
    onNote: (note) => notes.push(note),
  };
  const write = (name, bytes) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  };
  let oldS = 1e9;
  return {
    root,
    folder,
    store,
    notes,
    write,
    /** A file that was finished long ago, so that nothing waits for it. */
    put(name, bytes) {
      write(name, bytes);
      utimesSync(join(folder, name), ++oldS, oldS);
    },
    judgeAll: (options) => watchSource(folder, { ...settings, once: true, ...options }),
    /** Returns what stops it, whose `ended` settles when it has. */
    watch(options) {
      const stopped = new AbortController();
      const watching = watchSource(folder, { ...settings, signal: stopped.signal, ...options });
      stops.push(Object.assign(() => (stopped.abort(), watching), { ended: watching }));
      return stops.at(-1);
    },
    /** Such as `1 2? 3`, where a question mark is a frame that was not judged. */
    layers: (id = 1) =>
      store
        .results(id)
        .map(({ layer, judged }) => `${layer}${judged ? "" : "?"}`)
        .join(" "),
  };
}

/** All that a build concluded, without when. */
export function conclusions(store, id = 1) {
  return {
    results: [...store.wholeResults(id)],
    incidents: store.incidents(id),
    parts: store.build(id).job.parts,
  };
}
