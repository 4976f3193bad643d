import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { readScenario } from "../src/index.ts";
import { scratchFolder } from "./scratch-folder.ts";

const JOB = "policy: mine.yaml\nparts: [{ file: Block.stl }]";

function zipped(files) {
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)]);
  return zipSync(Object.fromEntries(entries));
}

function saved(bytes) {
  const folder = scratchFolder({ "saved.ZIP": bytes });
  vi.stubEnv("XDG_CACHE_HOME", join(folder, "cache"));
  onTestFinished(() => void vi.unstubAllEnvs());
  return { folder, read: () => readScenario(join(folder, "saved.ZIP"), z.unknown()) };
}

test.each([
  ["as saved", { "job.yaml": JOB, "Block.stl": "mesh", "mine.yaml": "maxRecoats: 1" }],
  [
    "packed again on a Mac",
    {
      "a/job.yaml": JOB,
      "a/Block.stl": "mesh",
      "a/mine.yaml": "maxRecoats: 1",
      "__MACOSX/a/._job.yaml": "\0",
    },
  ],
  [
    "packed again on Windows",
    { "a\\job.yaml": JOB, "a\\b\\BLOCK.STL": "mesh", "a\\mine.yaml": "maxRecoats: 1" },
  ],
])("a zip %s gives its scenario, parts and policy", async (_, files) => {
  const { name, parts, policy } = await saved(zipped(files)).read();
  expect([name, readFileSync(parts[0].file, "utf8"), readFileSync(policy, "utf8")]).toEqual([
    "job",
    "mesh",
    "maxRecoats: 1",
  ]);
});

test.each([
  [strToU8("PK"), /saved\.ZIP: it is cut short/],
  [zipped({ "Block.stl": "mesh" }), /holds no scenario/],
  [zipped({ "a.yaml": JOB, "b.yaml": JOB }), /holds 2 scenarios/],
  [
    zipped({ "job.yaml": "parts: [{ file: gone.stl }]" }),
    /saved\.ZIP.job\.yaml:1: .*gone\.stl does not exist/,
  ],
])("a zip that cannot be built says why (%#)", async (bytes, why) => {
  await expect(saved(bytes).read()).rejects.toThrow(why);
});

test("a zip writes nothing outside its own folder", async () => {
  const job = "parts: [{ shape: sphere, diameterMm: 5 }]";
  const { folder, read } = saved(
    zipped({ "job.yaml": job, "../../../out.stl": "x", "a/../../out.stl": "x" }),
  );
  await read();
  expect(readdirSync(folder, { recursive: true }).filter((name) => name.includes("out"))).toEqual([]);
});
