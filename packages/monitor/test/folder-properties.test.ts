import { crc32 } from "node:zlib";
import fc from "fast-check";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { GREY } from "./drawing.ts";
import { conclusions, frameFolder, pngOf, STREAK } from "./frame-folder.ts";

// The watch sleeps between two looks at its folder. Here it is woken by the test, on the test's own clock.
const polls = vi.hoisted(() => ({ onSleep: undefined }));
vi.mock("node:timers/promises", () => ({
  setTimeout: (_ms, _value, { signal }) =>
    new Promise((wake) => {
      if (signal) signal.onabort = wake;
      polls.onSleep(wake);
    }),
}));
beforeAll(() => vi.useFakeTimers({ toFake: ["performance"] }));
afterAll(() => vi.useRealTimers());

const LOOKS = { sound: [], streak: [STREAK], short: [[80, 20, 60, 60, GREY["short-feed"]]] };
const RUNS = { seed: 16, numRuns: Number(process.env.BEDTWIN_PROPERTY_RUNS ?? 8) };

/** A folder under a live watch, which looks at it twice after each change: once to see it, and once it has settled. */
function watchedFolder(patienceS) {
  const place = frameFolder();
  const options = { phase: "recoat", patienceS };
  let [stop, wake] = [];
  const poll = async () => {
    const asleep = new Promise((resolve) => (polls.onSleep = resolve));
    vi.advanceTimersByTime(1000);
    if (stop) wake();
    else stop = place.watch(options);
    wake = await Promise.race([asleep, stop.ended]);
  };
  const halt = async () => {
    await stop?.();
    stop = undefined;
  };
  return {
    ...place,
    async arrive(name, bytes, restarts = false) {
      if (restarts) await halt();
      place.put(name, bytes);
      await poll();
      await poll();
    },
    finish: () => halt().then(() => place.judgeAll(options)),
  };
}

async function readFinished(files) {
  const { put, judgeAll, store } = frameFolder();
  for (const { name, bytes } of files) put(name, bytes);
  await judgeAll({ phase: "recoat" });
  return store;
}

const frame = fc.record({
  look: fc.constantFrom(...Object.keys(LOOKS)),
  turn: fc.nat(20),
  restarts: fc.boolean(),
  before: fc.constantFrom("nothing", "junk", "half"),
});
/** Five to seven layers, of which one may be lost and one damaged. */
const build = fc.record({
  frames: fc.array(frame, { minLength: 5, maxLength: 7 }),
  lost: fc.nat(12),
  damaged: fc.nat(8),
});

async function filesOf({ frames, lost, damaged }, seed = 0) {
  const files = await Promise.all(
    frames.map(async (each, at) => {
      const whole = await pngOf(seed + at, LOOKS[each.look]);
      return {
        ...each,
        layer: at + 1,
        name: `img_${at + 1}.png`,
        bytes: at === damaged ? whole.subarray(0, 3000) : whole,
      };
    }),
  );
  return files.filter((_, at) => at !== lost);
}

const shuffled = (files) => files.toSorted((a, b) => a.turn - b.turn);
const accounts = (files) => files.map(({ name, crc, bytes }) => `${name} ${crc ?? crc32(bytes)}`).sort();
const stored = ({ store, folder }, id) =>
  accounts(store.sourceFiles.judged(folder).filter(({ buildId }) => buildId === id));

/** What the last frame of each layer showed. */
function seen(store, id) {
  const shown = store.results(id).filter(({ fault }) => fault !== "no frame came");
  return Object.fromEntries(shown.map(({ layer, judged, defects }) => [layer, { judged, defects }]));
}

test("frames that come in any order within the watch's patience give the finished folder's results", async () => {
  await fc.assert(
    fc.asyncProperty(build, async (drawn) => {
      const [files, live] = [await filesOf(drawn), watchedFolder(1e10)];
      for (const { name, bytes, before, restarts } of shuffled(files)) {
        if (before === "junk")
          await live.arrive(`${name}.tmp`, bytes).then(() => live.arrive("logo.png", bytes));
        if (before === "half") await live.arrive(name, bytes.subarray(0, 1000));
        await live.arrive(name, bytes, restarts);
      }
      await live.finish();
      expect(live.store.builds()).toHaveLength(1);
      expect(stored(live, 1)).toEqual(accounts(files));
      expect(conclusions(live.store)).toEqual(conclusions(await readFinished(files)));
    }),
    RUNS,
  );
});

test("with no patience, every frame is still judged once, and every short feed is told", async () => {
  await fc.assert(
    fc.asyncProperty(build, async (drawn) => {
      const [files, live] = [await filesOf(drawn), watchedFolder(0)];
      for (const { name, bytes, restarts } of shuffled(files)) await live.arrive(name, bytes, restarts);
      await live.finish();
      const again = { ...files.at(-1), bytes: await pngOf(99, LOOKS.short) };
      await live.arrive(again.name, again.bytes);
      await live.finish();

      expect(live.store.builds()).toHaveLength(1);
      expect(stored(live, 1)).toEqual(accounts([...files, again]));
      expect(seen(live.store, 1)).toEqual(seen(await readFinished([...files, again]), 1));
      const results = live.store.results(1);
      const told = results.flatMap(({ notify }) => notify.map(({ id }) => id));
      for (const { defects, incidents } of results.filter((each) => each.defects[0]?.kind === "short-feed"))
        expect(told, `${defects.length} short feed`).toContain(incidents[0].id);
      const kinds = results.flatMap(({ incidents }) =>
        incidents.map(({ id, kind, firstLayer }) => `${id} ${kind} ${firstLayer}`),
      );
      expect(new Set(kinds).size).toBe(live.store.incidents(1).length);
    }),
    RUNS,
  );
});

test("a second build that writes over the first gives the finished folder's results", async () => {
  await fc.assert(
    fc.asyncProperty(build, fc.nat(4), fc.boolean(), async (drawn, damaged, isWatched) => {
      const [first, second] = [await filesOf(drawn), await filesOf({ ...drawn, lost: -1, damaged }, 50)];
      const live = watchedFolder(0);
      for (const { name, bytes } of first) live.put(name, bytes);
      await live.finish();
      for (const { name, bytes, restarts } of second)
        await (isWatched ? live.arrive(name, bytes, restarts) : live.put(name, bytes));
      await live.finish();

      expect(live.store.builds()).toHaveLength(2);
      expect(stored(live, 1)).toEqual(expect.arrayContaining(accounts(first)));
      expect(stored(live, 2)).toEqual(accounts(second));
      expect(conclusions(live.store, 2)).toEqual(conclusions(await readFinished(second)));
    }),
    RUNS,
  );
});

test("a stray far ahead makes no other frame late, and no frame missing", async () => {
  const live = watchedFolder(0);
  for (const layer of [1, 2, 20, 3, 4])
    await live.arrive(`img_${layer}.png`, await pngOf(layer, layer === 4 ? LOOKS.short : []), layer === 4);
  expect(live.layers()).toBe("1 2 20 3 4");
  expect(live.store.results(1).filter(({ late }) => late)).toMatchObject([{ layer: 20 }]);
  expect(live.store.results(1)[4].notify).toMatchObject([{ action: "recoat" }]);
});

test("an odd first frame blinds no others", async () => {
  const live = watchedFolder(0);
  await live.arrive(
    "1.png",
    await sharp(await pngOf(1))
      .resize(80)
      .toBuffer(),
  );
  for (const layer of [2, 3, 4]) await live.arrive(`${layer}.png`, await pngOf(layer));
  expect(live.layers(live.store.builds()[0].id)).toBe("1? 2 3 4");
});
