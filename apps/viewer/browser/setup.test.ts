import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspectFolder } from "@bedtwin/monitor";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startSetup } from "../src/server/index.ts";
import { open } from "./page.ts";

/** Powder between dark walls, from 40 to 360 and from 30 to 350, with a black spot of dirt at (120, 120). */
async function folderOfFrames(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "bedtwin-setup-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await mkdir(join(folder, "frames"));
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  for (const layer of [1, 2, 3]) {
    const pixels = Uint8Array.from({ length: 400 * 380 }, (_, at) => {
      const [x, y] = [at % 400, Math.floor(at / 400)];
      const isPowder = x >= 40 && x < 360 && y >= 30 && y < 350 && Math.hypot(x - 120, y - 120) > 7;
      return (isPowder ? 128 : 35) + 8 * (random() - random());
    });
    await sharp(pixels, { raw: { width: 400, height: 380, channels: 1 } }).toFile(
      join(folder, "frames", `shot & #_${layer}.png`),
    );
  }
  return folder;
}

test("a finger takes a folder to a config that a command can use, across a reload", async () => {
  const folder = await folderOfFrames();
  const [recording, out] = [join(folder, "frames"), join(folder, "camera.yaml")];
  const server = await startSetup({ recording, out, store: folder, port: 0 });
  onTestFinished(() => server.close());
  const page = await open(`${server.url}#/setup`);
  const input = await page.context().newCDPSession(page);
  await input.send("Emulation.setTouchEmulationEnabled", { enabled: true });
  const drag = async (...points: number[][]) => {
    const svg = page.getByRole("region", { name: "Frame" }).locator("svg");
    for (const [at, point] of points.entries()) {
      const onScreen = await svg.evaluate(
        (element, [x, y]) => new DOMPoint(x, y).matrixTransform(element.getScreenCTM()).toJSON(),
        point,
      );
      await input.send("Input.dispatchTouchEvent", {
        type: at ? "touchMove" : "touchStart",
        touchPoints: [{ x: onScreen.x, y: onScreen.y }],
      });
    }
    await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const button = (name) => page.getByRole("button", { name });
  const verdicts = page.getByRole("region", { name: "Verdicts" }).locator('li[aria-busy="false"] strong');

  await button(/^Top left corner, at 4[5-7], 3[5-7]$/).waitFor();
  expect(await button("Save the config").isDisabled()).toBe(true);
  await drag([46, 36], [50, 38], [56, 42]);
  await page.getByLabel("Width of the outline").fill("100");
  await button("Left and right").click();
  await button("After recoat").click();
  await expect
    .poll(() => verdicts.allTextContents())
    .toEqual(Array(3).fill(expect.stringContaining("finding")));

  await button("Paint to ignore").click();
  await drag([112, 114], [128, 114], [128, 126], [112, 126]);
  await page.reload();
  await button("Top left corner, at 56, 42").waitFor();
  await expect.poll(() => verdicts.allTextContents()).toEqual(Array(3).fill("Continue"));

  await button("Save the config").click();
  await page.getByText(`Saved ${out}`).waitFor();
  const config = parse(await readFile(out, "utf8"));
  expect(config).toMatchObject({ phase: "recoat", bedMm: 100, recoatAxis: "x", ignore: [expect.any(Array)] });
  expect(config.corners.slice(0, 2)).toEqual([56, 42]);
  const { frames } = await inspectFolder(recording, { config: out });
  expect(frames.map(({ action }) => action)).toEqual(Array(3).fill("continue"));
});
