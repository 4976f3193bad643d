import { copyFileSync, fsync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { Store } from "../src/index.ts";
import { frameFolder, pngOf, until } from "./frame-folder.ts";

vi.mock(import("node:fs"), async (original) => {
  const fs = await original();
  return { ...fs, fsync: vi.fn<typeof fs.fsync>(fs.fsync) };
});

test("a live source's frames and results reach the disk before their verdicts, and a recording's need not", async () => {
  const { put, watch, judgeAll } = frameFolder();
  const exec = vi.spyOn(Database.prototype, "exec");
  const seen = [];
  const onResult = () => {
    const [, level] = exec.mock.calls
      .flat()
      .map((sql) => /synchronous = (\w+)/.exec(sql))
      .findLast(Boolean);
    seen.push(`${level} ${fsync.mock.calls.length}`);
  };
  put("1.png", await pngOf(1));
  await judgeAll({ onResult });
  put("2.png", await pngOf(2));
  watch({ onResult });
  await until(() => seen.length === 2);
  expect(seen).toEqual(["NORMAL 0", "FULL 1"]);
});

test("once a store is closed, its database is whole without the log beside it", () => {
  const [folder, backup] = [scratchFolder(), scratchFolder()];
  const store = new Store(folder);
  store.endBuild(store.beginBuild({ build: "run", name: "impeller" }, "folder"), "completed");
  store.close();
  copyFileSync(join(folder, "builds.db"), join(backup, "builds.db"));
  const copy = new Store(backup);
  onTestFinished(() => copy.close());
  expect(copy.builds()).toMatchObject([{ job: { name: "impeller" }, outcome: "completed" }]);
});
