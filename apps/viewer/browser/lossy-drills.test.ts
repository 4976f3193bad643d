import { DrillResults, readDrill } from "@bedtwin/drills";
import { storedPem, pkiPath } from "@bedtwin/protocol";
import { expect, onTestFinished, test } from "vitest";
import { startViewer } from "../../../dist/viewer.js";
import { DrillPlate } from "../../../packages/drills/src/drill-plate.ts";
import { Quiz } from "../../../packages/drills/src/quiz.ts";
import { Watch } from "../../../packages/drills/src/watch/watch.ts";
import { NICKS, smallDrillFile, SOUND } from "../../../packages/drills/test/small-drill.ts";
import { temporaryFolder } from "../test/fixture.ts";
import { open, TABLET } from "./page.ts";
import { startRelay } from "./relay.ts";

const SEED = Number(process.env.RELAY_SEED ?? 1);
const QUIZ = { layers: [2, 11], cases: [NICKS, SOUND] };

async function serve(fields, options = {}) {
  const [store, file] = [options.store ?? temporaryFolder(), smallDrillFile(fields)];
  const viewer = await startViewer({ store, port: 0, drills: [file], ...options });
  onTestFinished(() => viewer.close());
  return { viewer, results: new DrillResults(store), drill: await readDrill(file) };
}

const tap = (page, name) => page.getByRole("button", { name }).tap();

async function begin(page, name) {
  await page.getByLabel("Your name").fill(name);
  await tap(page, "Start");
}

/** The debrief of the same attempt, with no line at all. */
async function cleanRun(Kind, drill, seed, inputs) {
  const attempt = new Kind(drill, await DrillPlate.create(drill), seed, false);
  await attempt.open();
  for (const input of inputs) await attempt.move(input);
  return attempt.debrief();
}

/** What lies beyond the screen's side or foot, and the buttons that are too small for a finger. */
const misfits = (page) =>
  page.locator("main :is(button, .button, figure):visible").evaluateAll((all) =>
    all.flatMap((element) => {
      const { right, bottom, height } = element.getBoundingClientRect();
      const isSmall = height < 44 && !element.matches(".drill-link");
      return right > innerWidth || bottom > innerHeight || isSmall ? element.outerHTML.slice(0, 120) : [];
    }),
  );

test("a quiz over a bad line, with reloads and double clicks, marks each answer against the frame that was shown", async () => {
  const { viewer, results, drill } = await serve({ ...QUIZ, questions: 5 });
  const relay = await startRelay(viewer.url, SEED);
  const page = await open(`${relay.url}#/drills/take/small`, TABLET);
  await page.getByLabel("Your name").fill("Ada");
  await page.reload();
  await tap(page, "Start");
  const signs = ["streak", "nothing", "nothing", "streak", "nothing"];
  const shown = [];
  for (const [at, sign] of signs.entries()) {
    await page.getByText(`Frame ${at + 1} of 5`).waitFor();
    if (at % 2) await page.reload();
    shown.push(await page.locator("figure img").getAttribute("src"));
    expect(await misfits(page)).toEqual([]);
    const answer = page.getByRole("button", { name: sign });
    await answer.click();
    // The second click of a double click, slow enough to land on the next frame.
    if (at === 0)
      await page
        .getByText("Frame 2 of 5")
        .waitFor()
        .then(() => answer.dispatchEvent("click", { detail: 2 }));
  }
  await page.getByRole("heading", { name: "Your answers" }).waitFor();

  const [{ id, seed, trainee }, ...others] = results.list();
  const { debrief } = results.find(id);
  expect([trainee, others, relay.unmet()]).toEqual(["Ada", [], []]);
  expect(debrief.questions.map(({ still }) => still.url)).toEqual(shown);
  expect(debrief).toEqual(
    await cleanRun(
      Quiz,
      drill,
      seed,
      signs.map((sign) => ({ action: "answer", sign })),
    ),
  );
});

test("a watch over a bad line that stalls, with reloads, shows every layer and takes each order once", async () => {
  const { viewer, results, drill } = await serve({ layers: [21, 30], secondsPerLayer: 30, cases: [NICKS] });
  const relay = await startRelay(viewer.url, SEED);
  const page = await open(`${relay.url}#/drills/take/small`, TABLET);
  const machine = (text) => page.getByRole("status", { name: "Machine" }).filter({ hasText: text }).waitFor();
  const logged = (text) => page.getByRole("log").getByText(text).waitFor();
  // Two quick taps on one button are a double tap, whose second half the page ignores.
  const togglePause = (name) => page.getByRole("button", { name }).click();
  await begin(page, "Ada");
  await togglePause("Pause");
  await logged("Paused");
  expect(await misfits(page)).toEqual([]);

  const carryOn = relay.stall();
  for (let press = 0; press < 3; press++)
    await page.getByRole("button", { name: "Raise the dose" }).tap({ force: true });
  await machine("Waiting");
  carryOn();
  await logged("Raised the dose");
  await page.getByRole("link", { name: "Guide" }).tap();
  await tap(page, "Cancel");
  await page.reload();
  await machine("Paused layer 21");

  const inputs = [{ action: "pause" }, { action: "raise-dose" }];
  for (let layer = 22; layer <= 30; layer++) {
    await togglePause("Resume");
    await machine(`Building layer ${layer}`);
    if (layer === 24) await page.reload();
    await togglePause("Pause");
    inputs.push({ action: "next" }, { action: "pause" });
    if (layer !== 26) continue;
    await tap(page, "Replace the blade");
    await logged("Replaced the blade");
    inputs.push({ action: "replace-blade" });
  }
  await togglePause("Resume");
  await page.getByRole("status", { name: "Result" }).waitFor();

  const [{ id, seed }, ...others] = results.list();
  const clean = await cleanRun(Watch, drill, seed, [...inputs, { action: "next" }]);
  const { score, deductions, yours } = results.find(id).debrief;
  expect([others, relay.unmet()]).toEqual([[], []]);
  expect([score, deductions, yours.deeds, yours.cost]).toEqual([
    clean.score,
    clean.deductions,
    clean.yours.deeds,
    clean.yours.cost,
  ]);

  await page.reload();
  await tap(page, "layer 26");
  await page.getByRole("region", { name: "Your build" }).getByText("Layer 26").waitFor();
});

test("a class of twelve, over HTTPS with the token, is marked at once, and a thirteenth must wait", async () => {
  const store = temporaryFolder();
  await storedPem("viewer", store, { hosts: ["localhost"] });
  const certificate = pkiPath(store, "own/viewer.key.pem");
  const access = { store, certificate, token: "a-token-for-this-class", isForTrainees: true };
  const { viewer, results } = await serve({ ...QUIZ, questions: 1 }, access);
  const url = `${viewer.url}#/drills/take/small`;
  const late = await open(url, { ...TABLET, ignoreHTTPSErrors: true });
  expect([late.url().startsWith("https:"), late.url().includes("token")]).toEqual([true, false]);

  const names = Array.from({ length: 12 }, (_, at) => `Trainee ${at + 10}`);
  const pages = await Promise.all(
    names.map(async (name) => {
      const page = await late.context().newPage();
      await page.goto(url);
      await begin(page, name);
      await page.getByText("Frame 1 of 1").waitFor();
      return page;
    }),
  );
  await begin(late, "Late");
  await late.getByText("All 12 seats are taken").waitFor();
  await Promise.all(
    pages.map((page, at) => tap(page, "Streak").then(() => page.getByText(names[at]).waitFor())),
  );
  expect(
    results
      .list()
      .map(({ trainee }) => trainee)
      .toSorted(),
  ).toEqual(names);
  expect(new Set(results.list().map(({ seed }) => seed)).size).toBe(12);
});
