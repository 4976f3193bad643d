import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { digestsOf } from "../../../packages/runtime/test/digests.ts";
import { cylinder, desk } from "./launch.ts";

test("the card's command, run in two shards, makes the same bytes again", async () => {
  const { folder, launch, write } = desk();
  write("small.yaml", "framePx: 96");
  const first = await launch(
    ..."dataset --count 7 --recipe small.yaml --seed 0 --format YOLO,masks --out a --workers 1 --json".split(
      " ",
    ),
  ).done;
  expect(first).toMatchObject({ code: 0, stderr: expect.stringMatching(/^7 samples will take about/) });
  const { samples, complete } = JSON.parse(first.stdout);
  expect(complete).toBe(true);
  expect(samples.map(({ build, split }) => `${build} ${split}`)).toEqual([
    "0 train",
    "1 train",
    "1 train",
    "2 val",
    "2 val",
    "3 test",
    "3 test",
  ]);
  expect(samples.filter(({ file }) => !existsSync(join(folder, "a", file)))).toEqual([]);

  const card = readFileSync(join(folder, "a/README.md"), "utf8");
  expect(card).toContain("| train | 2 | 3 |");
  const [, command] = /^ {4}bedtwin (.*)$/m.exec(card)!;
  const again = command.replace("recipe.yaml", "a/recipe.yaml").replace("FOLDER", "b").split(" ");
  for (const shard of ["2/2", "1/2"])
    expect((await launch(...again, "--shard", shard, "--workers", "1").done).code).toBe(0);
  expect(digestsOf(join(folder, "b"))).toEqual(digestsOf(join(folder, "a")));
});

test("a single build warns, and a folder is refused once its scenario has changed or if it is the user's", async () => {
  const { folder, launch, write } = desk();
  write("post.json", cylinder(3));
  const run = (out: string) => launch("dataset", "post.json", "--count", "1", "--out", out).done;
  expect(await run("a")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("a single build, so val and test will be empty"),
  });
  write("post.json", cylinder(4));
  expect(await run("a")).toMatchObject({ code: 2, stderr: expect.stringContaining("differs in inputs") });
  expect(await run(".")).toMatchObject({ code: 2, stderr: expect.stringContaining("did not make") });
  expect(readdirSync(folder).sort()).toEqual(["a", "home", "post.json"]);
});
