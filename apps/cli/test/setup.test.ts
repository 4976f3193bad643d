import { mkdirSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { desk, until } from "./launch.ts";

test("view asks on the setup page for what is missing, and then judges the folder", async () => {
  const { folder, launch, store } = desk();
  mkdirSync(join(folder, "frames"));
  const noise = { type: "gaussian", mean: 128, sigma: 4 } as const;
  await sharp({ create: { width: 200, height: 160, channels: 3, noise } }).toFile(
    join(folder, "frames", "1.png"),
  );
  const { output, done, ctrlC } = launch("view", "frames", "--phase", "recoat", "--port", "0", "--json");
  await until(() => output.stdout.endsWith("\n"));
  const { url, missing } = JSON.parse(output.stdout);
  expect(url).toMatch(/#\/setup$/);
  expect(missing.map(({ flag }) => flag)).toEqual(["--bed-mm", "--recoat-axis"]);

  const save = (answers) =>
    fetch(new URL("api/setup/save", url), { method: "POST", body: JSON.stringify(answers) });
  expect(await (await save({ bedMm: 90 })).json()).toEqual({
    error: expect.stringContaining("--recoat-axis"),
  });
  const corners = [10, 10, 190, 10, 190, 150, 10, 150];
  expect((await save({ bedMm: 90, bedDepthMm: 45, recoatAxis: "y", corners })).status).toBe(200);
  await until(() => store().builds()[0]?.lastLayer === 1);
  expect(store().builds()[0].job).toMatchObject({
    grid: { width: 180, height: 90, mmPerPx: 0.5 },
    recoatDirection: "y",
    origins: { bedMm: "config" },
  });
  ctrlC();
  expect(await done).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(join("configs", "frames.yaml")),
  });
});
