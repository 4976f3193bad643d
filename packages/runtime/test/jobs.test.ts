import { cpSync, existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "@bedtwin/scene";
import { build } from "tsdown";
import { expect, test } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { runJob } from "../src/index.ts";

// Some twenty workers start here, and each would take a second to load from source.
const outDir = fileURLToPath(new URL("../../../node_modules/.cache/squares", import.meta.url));
await build({
  entry: fileURLToPath(new URL("squares-worker.ts", import.meta.url)),
  outDir,
  config: false,
  dts: false,
  logLevel: "error",
});

function squares(setup = {}, identity = { seed: 1 }) {
  return {
    kind: "squares",
    identity,
    worker: join(outDir, "squares-worker.mjs"),
    setup,
    tasks: [2, 2, 2, 2, 2],
    unit: "files",
    async merge(results, out) {
      await out.write("all.txt", [...results].join(" "));
      return [...results].reduce((sum, square) => sum + square, 0);
    },
  };
}

function contents(folder) {
  const names = readdirSync(folder, { recursive: true }).toSorted();
  const read = (path) => (statSync(path).isFile() ? readFileSync(path, "utf8") : "a folder");
  return Object.fromEntries(names.map((name) => [name, read(join(folder, name))]));
}

let plain;
/** A finished folder from one worker, and its contents. */
async function finished() {
  const folder = scratchFolder();
  expect(await runJob(squares(), { folder, workers: 1 })).toMatchObject({ merged: 30, tasksDone: 5 });
  plain = contents(folder);
  return folder;
}
const expected = async () => plain ?? (await finished(), plain);

test("a finished folder is left alone, but for files that are gone", async () => {
  const folder = await finished();
  expect(plain["all.txt"]).toBe("0 1 4 9 16");
  const idle = { ...squares(), worker: "nowhere.js", merge: () => expect.unreachable() };
  expect((await runJob(idle, { folder })).merged).toBe(30);

  rmSync(join(folder, "squares/2.txt"));
  writeFileSync(join(folder, "roots/3.txt"), "");
  const seen = [];
  await runJob(squares(), { folder, workers: 1, onProgress: ({ done }) => seen.push(done) });
  expect(seen).toEqual([6, 7, 8, 9, 10]);
  expect(contents(folder)).toEqual(plain);

  writeFileSync(join(folder, "all.txt"), "my notes");
  await expect(runJob(squares(), { folder })).rejects.toThrow(/all.txt has changed/);
  expect(contents(folder)["all.txt"]).toBe("my notes");
});

test("shards that run at once on one folder merge it, counted from 0 or from 1", async () => {
  const folder = scratchFolder();
  const outcomes = await Promise.all(
    [0, 1].map((index) => runJob(squares(), { folder, workers: 2 - index, shard: { index, count: 2 } })),
  );
  expect(outcomes.map(({ merged }) => merged)).toContain(30);
  expect(contents(folder)).toEqual(await expected());
});

test("shards from separate folders merge once copied together, unless they are of different jobs", async () => {
  const [first, second, mixed] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const outcome = await runJob(squares(), { folder: first, workers: 1, shard: { index: 1, count: 2 } });
  expect({ ...outcome, results: [...outcome.results] }).toEqual({
    tasks: 5,
    tasksDone: 3,
    results: [0, 4, 16],
  });
  await runJob(squares(), { folder: second, workers: 1, shard: { index: 2, count: 2 } });

  const other = squares({}, { seed: 2 });
  await runJob(other, { folder: mixed, shard: { index: 6, count: 6 } });
  cpSync(first, mixed, { recursive: true, force: false });
  await expect(runJob(other, { folder: mixed })).rejects.toThrow(/000000.json belongs to another job/);

  cpSync(second, first, { recursive: true });
  await runJob({ ...squares(), worker: "nowhere.js" }, { folder: first });
  expect(contents(first)).toEqual(await expected());
});

test("an interrupted run leaves only whole tasks, and resumes though a worker is killed", async () => {
  const folder = scratchFolder();
  const stop = new AbortController();
  const onProgress = ({ done }) => done === 5 && stop.abort();
  const run = runJob(squares({ trouble: { 2: "hang" } }), {
    folder,
    workers: 1,
    signal: stop.signal,
    onProgress,
  });
  await expect(run).rejects.toMatchObject({ code: "interrupted" });
  expect(readdirSync(join(folder, "roots"))).toEqual(["0.txt", "1.txt"]);
  expect(readdirSync(join(folder, "job"))).toEqual(["done", "job.json"]);

  const fuse = join(scratchFolder({ fuse: "" }), "fuse");
  await runJob(squares({ trouble: { 3: "die once" }, fuse }), { folder, workers: 1 });
  expect(existsSync(fuse)).toBe(false);
  expect(contents(folder)).toEqual(await expected());
});

test("a task that always kills its worker fails the run", async () => {
  const run = runJob(squares({ trouble: { 0: "die" } }), { folder: scratchFolder(), workers: 1 });
  await expect(run).rejects.toMatchObject({ code: "worker-died" });
});

test("bad input in a worker stays bad input, and frees the folder for a corrected job", async () => {
  const folder = scratchFolder();
  const run = runJob(squares({ trouble: { 0: "refuse" } }), { folder, workers: 1 });
  await expect(run).rejects.toEqual(new InputError("bad-number", "0 will not do."));
  expect(contents(folder)).toEqual({});
});

test("folders of other people and other jobs are refused untouched", async () => {
  const taken = scratchFolder();
  await runJob(squares(), { folder: taken, shard: { index: 6, count: 6 } });
  const cases = [
    [scratchFolder({ "notes.txt": "mine" }), squares(), /did not make/],
    [scratchFolder({ "job/job.json": "{}" }), squares(), /did not make/],
    [taken, squares({}, { seed: 2 }), /differs in seed/],
    [taken, { ...squares(), kind: "cubes" }, /made by bedtwin squares/],
  ];
  for (const [folder, job, message] of cases) {
    const before = contents(folder);
    await expect(runJob(job, { folder })).rejects.toThrow(message);
    expect(contents(folder)).toEqual(before);
  }
  await expect(runJob(squares(), { folder: join(taken, "job/job.json") })).rejects.toThrow(/is a file/);
});
