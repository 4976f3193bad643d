import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { inspectFolder } from "../../packages/monitor/src/pipeline/inspect-folder.ts";
import { analyseRecording } from "../../packages/monitor/src/pipeline/analyse-recording.ts";
import { Store } from "../../packages/monitor/src/store/store.ts";
import { thresholdSegmenter } from "../../packages/monitor/test/drawing.ts";
import { condaProgram } from "../../scripts/conda.ts";

const folder = mkdtempSync(join(tmpdir(), "bedtwin-peregrine-"));
const model = thresholdSegmenter;
const inspect = (name, options) =>
  inspectFolder(join(folder, `${name}.hdf5`), { phase: "exposure", model, ...options });
const areas = ({ frames }) =>
  frames.map(({ layer, parts }) => [
    layer,
    ...parts.flatMap((part) => [part.id, part.areaMm2, part.referenceAreaMm2]),
  ]);
/** Pixels are 0.5 mm. Part 300 is in two pieces, and part 7 grows from layer 2 on. */
const truthOf = (layer) => [layer, ...(layer > 1 ? [7, 50 * layer, 50 * layer] : []), 300, 200, 200];

beforeAll(
  () => void execFileSync(condaProgram("python"), [join(import.meta.dirname, "write_peregrine.py"), folder]),
);
afterAll(() => rmSync(folder, { recursive: true }));

test.each(["plain", "gzip", "narrow"])("inspect measures the parts of a %s file from h5py", async (name) => {
  const inspection = await inspect(name);
  expect(areas(inspection)).toEqual([1, 2, 3, 4, 5].map(truthOf));
  expect(inspection.notes).toEqual([]);
});

test("masks are named by layer, and the user's bed comes before the file's", async () => {
  const masks = join(folder, "masks");
  expect(areas(await inspect("plain", { layers: [1, 1], bedMm: 200, masks }))).toEqual([[1, 300, 800, 800]]);
  expect(readdirSync(masks)).toEqual(["plain_00001.png"]);
});

test.skipIf(process.platform === "win32")(
  "layers are read from the far end of a sparse file of 38 GB",
  async () => {
    const { frames } = await inspect("huge", { layers: [99_999, 100_000] });
    expect(areas({ frames }).map(([, ...parts]) => parts)).toEqual(
      [4, 5].map((layer) => truthOf(layer).slice(1)),
    );
  },
);

test("slices keep the layers that the file gives them, and those past the last reference have no parts", async () => {
  const expected = [1, 2, 3, 4].map((slice) => [10 * slice, ...truthOf(slice).slice(1)]);
  expect(areas(await inspect("sampled"))).toEqual([...expected, [50]]);
});

test("a damaged layer costs only its own verdict", async () => {
  const { frames, notes } = await inspect("damaged");
  expect(frames.map(({ judged }) => judged)).toEqual([true, true, false, true, true]);
  expect(notes).toEqual([expect.stringContaining("cannot be read at slice 2")]);
});

test.each([
  ["lzf", /compressed with lzf/],
  ["big-endian", /big-endian/],
  ["other", /has no slices\/camera_data\/visible\/0/],
  ["cut", /not a whole HDF5 file/],
  ["absent", /does not exist/],
])("%s is refused with its cause", async (name, message) => {
  await expect(inspect(name)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});

test("a file is judged into a store once, though that is interrupted", async () => {
  const [stop, seen] = [new AbortController(), []];
  const onResult = ({ layer, phase }) => seen.push(`${layer} ${phase}`) === 3 && stop.abort();
  const analyse = (signal) =>
    analyseRecording(join(folder, "gzip.hdf5"), { store: join(folder, "store"), model, onResult, signal });
  expect(await analyse(stop.signal)).toMatchObject([{ buildId: 1, outcome: null }]);
  await analyse();
  const [{ buildId, job, outcome }] = await analyse();
  expect(seen).toEqual([1, 2, 3, 4, 5].flatMap((layer) => [`${layer} recoat`, `${layer} exposure`]));
  expect({ buildId, outcome, ...job }).toMatchObject({
    buildId: 1,
    outcome: "completed",
    name: "Bau ü",
    layerUm: 50,
    layerCount: 5,
    recoatDirection: "-x",
    parts: [{ id: 7 }, { id: 300 }],
  });
  const store = new Store(join(folder, "store"));
  expect(store.pictures.usage(1).moments).toBe(10);
  store.close();
});
