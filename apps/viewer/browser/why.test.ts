import { loadJudge, loadSegmenter, Recorder } from "@bedtwin/monitor";
import { SURFACE_DEFECTS, wholeFrame } from "@bedtwin/scene";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { block, get, grid, job, viewedStore } from "../test/fixture.ts";
import { open } from "./page.ts";

const grain = seedrandom("why");

function look(layer, phase, greyAt) {
  const data = new Uint8Array(grid.width * grid.height).map(
    (_, at) => greyAt(at % grid.width, at / grid.width) + 8 * grain(),
  );
  return {
    layer,
    phase,
    attempt: 1,
    pictures: [{ ...grid, data, lamp: 1, format: "grey", rectified: false }],
  };
}

test("a finding says why it was raised, with heat only where the model that is still there raised it", async () => {
  const { store, viewer } = await viewedStore();
  const judge = await loadJudge();
  const withLump = look(1, "recoat", (x, y) => (Math.hypot(x - 150, y - 40) < 7 ? 40 : 122));
  const record = async (model, ...looks) => {
    const settings = {
      job: job({ calibration: wholeFrame(grid) }),
      judge: { ...judge, model },
      source: "folder",
    };
    const recorder = new Recorder({ store, ...settings });
    for (const each of looks) await recorder.record(each);
    return (await recorder.end("completed")).buildId;
  };
  const changed = await record({ ...judge.model, sha256: "0" }, withLump);
  await record(
    judge.model,
    withLump,
    { ...look(2, "exposure", () => 122), reference: block },
    look(3, "recoat", () => 2),
  );

  const page = await open(`${viewer.url}#/builds/latest?layer=1`);
  const [why, heat] = [page.getByRole("region", { name: "Why it was raised" }), page.locator(".heat")];
  const askAbout = (kind) =>
    page
      .getByRole("list", { name: "Findings" })
      .getByRole("listitem")
      .filter({ hasText: kind })
      .getByText("Why?")
      .click();
  await askAbout("Debris");
  await why.getByText(/Grad-CAM|no heat map/).waitFor();
  const { thresholds } = await (await loadSegmenter()).segment(withLump.pictures[0], "recoat");
  const limit = thresholds[SURFACE_DEFECTS.indexOf("debris")].toFixed(2);
  expect(await why.textContent()).toMatch(
    new RegExp(`bedtwin scored it as debris.*Highest score.*${limit}.*asks for a recoat when.*Grad-CAM`),
  );
  const hottest = await heat
    .locator("path")
    .last()
    .evaluate((path) => ({ x: path.getBBox().x, y: path.getBBox().y }));
  expect(Math.hypot(hottest.x - 150, hottest.y - 40)).toBeLessThan(12);

  await page.keyboard.press("ArrowRight");
  await askAbout("Deviation");
  await why.getByRole("row", { name: "Holes in the section 200 mm² 30.0 mm²" }).waitFor();
  expect(await heat.count()).toBe(0);

  await page.keyboard.press("ArrowRight");
  await askAbout("Cannot judge");
  await why.getByRole("row", { name: "Share below grey 20 100% 80%" }).waitFor();
  expect(await why.textContent()).toContain("an alarm when the finding shows in at least 2 layers (now 1)");

  const { error } = await get(viewer, `builds/${changed}/layers/1/heat?phase=recoat&attempt=1&finding=0`);
  expect(error).toMatch(/no longer the one that judged/);
});
