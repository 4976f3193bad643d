import { readFile } from "node:fs/promises";
import sharp from "sharp";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../packages/scene/test/scratch-folder.ts";
import { desk, until } from "../../cli/test/launch.ts";
import { open } from "./page.ts";

const NAME = "=1+1 <img src=x>";

async function serve(...drills) {
  const place = desk();
  const { output } = place.launch("drill", ...drills, "--port", "0", "--json");
  await until(() => output.stdout.endsWith("\n"));
  return { place, page: await open(JSON.parse(output.stdout).url) };
}

async function begin(page) {
  await page.getByLabel("Your name").fill(NAME);
  await page.getByRole("button", { name: "Start" }).click();
}

/** As a trainee sees it: the part whose outline holds dark metal after a recoat, if any does. */
async function liftedPart(page) {
  const url = await page.locator("figure", { hasText: "After recoat" }).locator("img").getAttribute("src");
  const { data, info } = await sharp(Buffer.from(url.split(",")[1], "base64"))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const dark = [...data.keys()]
    .filter((at) => data[at] < 90)
    .map((at) => ({ x: at % info.width, y: at / info.width }));
  return page
    .getByRole("img", { name: "After exposure" })
    .locator(".drill-plan")
    .evaluateAll(
      (parts, points) =>
        parts.find((part) => points.filter((point) => part.firstChild.isPointInFill(point)).length > 2)
          ?.textContent,
      dark,
    );
}

test("a trainee saves the plate from the pictures alone, and the trainer exports the result", async () => {
  const { page, place } = await serve("save-the-plate");
  const replies = [];
  page.on(
    "response",
    (response) => /attempts(\/.*\/moves)?$/.test(response.url()) && replies.push(response.text()),
  );
  // The test keeps the time, so that a slow machine cannot make the trainee late.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await begin(page);
  const machine = page.getByRole("status", { name: "Machine" });
  const nextLayer = async () => {
    const before = await machine.textContent();
    await expect
      .poll(() => page.clock.runFor(500).then(() => machine.allTextContents()), { interval: 10 })
      .not.toEqual([before]);
  };

  let part;
  while (!(part = await liftedPart(page))) await nextLayer();
  await page.keyboard.press("p");
  const paused = await machine.textContent();
  await page.keyboard.press("ArrowLeft");
  await expect.poll(() => liftedPart(page)).toBeUndefined();
  await page.clock.runFor(10_000);
  expect(await machine.textContent()).toBe(paused);
  await page.getByRole("button", { name: `Exclude part ${part},` }).click();
  await page.getByRole("button", { name: "Exclude part", exact: true }).click();
  await page.getByRole("log").getByText(`Excluded part ${part}`).waitFor();
  await page.getByRole("button", { name: "Resume" }).click();
  while (await machine.isVisible()) await nextLayer();
  await page.clock.resume();

  expect(await page.getByRole("status", { name: "Result" }).textContent()).toMatch(/✓ Passed/);
  const debrief = await page.locator("main").innerText();
  expect(debrief).toMatch(new RegExp(`First visible\\s+Super-elevation on part ${part}, in\\s+layer \\d+`));
  // Each attempt has a new seed. Left alone, the part mostly jams the blade, but a thin one may only tear it.
  const [, idle] = /Good parts\s+5 of 6\s+5 of 6\s+([0-4]) of 6/.exec(debrief);
  expect(debrief).toMatch(new RegExp(`Parts saved or lost\\s+\\+${5 - idle}\\s+\\+${5 - idle}`));
  expect(debrief).toMatch(/Hours saved or lost\s+\+\d\.\d h/);
  expect(await page.getByRole("img", { name: /Your build|With the best action/ }).count()).toBe(2);

  const texts = await Promise.all(replies);
  const { seed } = JSON.parse(texts.pop()).ending.result;
  const beforeTheEnd = texts.join().replaceAll(/base64,[^"]+/g, "");
  expect(texts.length).toBeGreaterThan(49);
  expect(beforeTheEnd).not.toMatch(new RegExp(`${seed}|seed|warp|elevation|lifted|defects|faults`));

  await page.reload();
  await page.getByRole("region", { name: "With the best action" }).getByText("excluded").waitFor();
  await page.getByRole("link", { name: "Class results" }).click();
  await page.getByRole("table", { name: "Best scores" }).getByText(NAME).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export CSV").click()]);
  const csv = await readFile(await download.path(), "utf8");
  expect(csv).toContain(`\n'${NAME},save-the-plate,`);
  await place.launch("drill", "--csv", "class.csv").done;
  expect(await readFile(`${place.folder}/class.csv`, "utf8")).toBe(csv);
});

test("a trainer's own quiz is answered by key, a closed attempt is noted, and the guide is illustrated", async () => {
  const quiz = "title: Ours\nquestions: 2\nlayers: [5, 20]\ncases: [{}, { faults: [{ kind: debris }] }]";
  const { page } = await serve(`${scratchFolder({ "ours.yaml": quiz })}/ours.yaml`);
  await begin(page);
  for (const frame of [1, 2]) {
    await page.getByText(`Frame ${frame} of 2`).waitFor();
    await page.keyboard.press("2");
  }
  await page.getByRole("heading", { name: "Your answers" }).waitFor();
  const right = await page.getByRole("button", { name: "✓ Debris" }).count();
  expect(await page.getByRole("status", { name: "Result" }).textContent()).toContain(`${50 * right} of 100`);

  await page.getByRole("link", { name: "Try again" }).click();
  await begin(page);
  const leaving = page.waitForResponse(/leave$/);
  await page.getByRole("link", { name: "Leave" }).click();
  await leaving;
  await page.getByRole("link", { name: "Class results" }).click();
  await page.getByRole("table", { name: "Attempts" }).getByText("left", { exact: true }).waitFor();

  await page.getByRole("link", { name: "Guide" }).click();
  await page.getByRole("link", { name: "Short feed" }).click();
  await page.getByText("Incomplete Spreading in Peregrine").waitFor();
  const pictures = await page
    .locator("nav image")
    .evaluateAll((all) => all.map((image) => image.getAttribute("href")));
  expect(new Set(pictures).size).toBe(16);
});
