// The pictures of the built command's pages.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import sharp from "sharp";
import { launch } from "../../apps/viewer/browser/chromium.ts";

const CLI = resolve("dist/cli.js");
const SCREEN = { width: 1280, height: 720 };
const LAYERS_PER_ANIMATION_FRAME = 4;

const PLATE = `
parts:
  - { name: Cantilever, at: [125, 190], shape: profile, depthMm: 10,
      pointsMm: [[60, 0], [72, 0], [72, 7], [0, 7], [0, 4], [60, 4]] }
  - { name: Bar, at: [125, 140], shape: box, sizeMm: [120, 14, 5] }
  - { name: Ring, at: [80, 70], shape: cylinder, diameterMm: 50, wallMm: 5, heightMm: 6 }
  - { name: Block, at: [170, 70], shape: box, sizeMm: [24, 24, 8] }
`;

export async function drawScreens(folder: string, scratch: string): Promise<void> {
  const store = join(scratch, "store");
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: SCREEN });
    page.setDefaultTimeout(120_000);
    const save = async (name: string): Promise<unknown> =>
      sharp(await page.screenshot())
        .png({ palette: true })
        .toFile(join(folder, name));

    await serve(scratch, ["demo", "--store", store, "--json"], async (url) => {
      await page.goto(url);
      await animateDemo(page, join(folder, "demo.gif"));
      await save("viewer.png");
      await reviewDemo(page, url);
      await save("review.png");
      await page.goto(`${url}#/new`);
      await predictPlate(page);
      await save("distortion.png");
    });

    const frames = join(scratch, "frames");
    execFileSync(process.execPath, [
      CLI,
      "render",
      "demo",
      "--layers",
      "46-50",
      "--view",
      "raw",
      "--out",
      frames,
    ]);
    await serve(scratch, ["setup", "frames/recoat", "--out", "camera.yaml"], async (url) => {
      await answerSetup(page, url);
      await save("setup.png");
    });

    const report = join(scratch, "report.html");
    execFileSync(process.execPath, [CLI, "report", "latest", "--store", store, "--out", report]);
    await page.setViewportSize({ width: 860, height: 1100 });
    await page.goto(pathToFileURL(report).href);
    await save("report.png");

    // Last, since it replaces the page's clock.
    await page.setViewportSize(SCREEN);
    await serve(scratch, ["drill", "save-the-plate", "--store", store, "--json"], async (url) => {
      await watchDrill(page, url);
      await save("drill-debrief.png");
    });
  } finally {
    await browser.close();
  }
}

async function serve(cwd: string, command: string[], use: (url: string) => Promise<void>): Promise<void> {
  const server = spawn(process.execPath, [CLI, ...command, "--port", "0"], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(server, "exit");
  try {
    const [line] = await once(createInterface(server.stdout), "line");
    await use(/http:[^\s"]+/.exec(line)![0]);
  } finally {
    server.kill("SIGINT");
    await exit;
  }
}

/** Photographs the page as the build grows, until the monitor pauses it. */
async function animateDemo(page: Page, file: string): Promise<void> {
  const frames: Buffer[] = [];
  const photograph = async (): Promise<number> =>
    frames.push(
      await sharp(await page.screenshot())
        .resize(960)
        .toBuffer(),
    );
  let shown = 0;
  while ((await page.getByRole("status", { name: "State" }).textContent()) !== "Paused") {
    const layer = Number(await page.getByRole("slider", { name: "Layer" }).inputValue());
    if (layer >= shown + LAYERS_PER_ANIMATION_FRAME) {
      shown = layer;
      await photograph();
    }
    await page.waitForTimeout(200);
  }
  await page.locator("figure .finding path").first().waitFor();
  await page.waitForTimeout(3000);
  await photograph();
  const delay = frames.map((_, index) => (index === frames.length - 1 ? 4000 : 350));
  await sharp(frames, { join: { animated: true } })
    .gif({ delay, colours: 128, dither: 0, interFrameMaxError: 8, effort: 3 })
    .toFile(file);
}

/** Confirms the first incident, and opens the lifted end of the bracket. */
async function reviewDemo(page: Page, url: string): Promise<void> {
  await page.goto(`${url}#/review/1`);
  await page.getByLabel("Your name").fill("Reviewer");
  await page.getByRole("button", { name: "Confirm" }).click();
  await page.getByText("Saved:").waitFor();
  await page.getByRole("list", { name: "Incidents" }).getByText("Super-elevation").first().click();
  await page.locator(".review-frame[aria-busy=false] img").waitFor();
}

async function predictPlate(page: Page): Promise<void> {
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "plate.yaml", mimeType: "text/yaml", buffer: Buffer.from(PLATE) });
  await page.getByRole("button", { name: "1 Cantilever" }).click();
  await page.getByText(/has a \w+ risk/).waitFor();
  await page.getByRole("button", { name: "Distortion" }).click();
}

async function answerSetup(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.getByLabel("Width of the outline").fill("250");
  await page.getByRole("button", { name: "Left and right" }).click();
  await page
    .getByRole("region", { name: "Verdicts" })
    .locator('li[aria-busy="false"] strong')
    .nth(4)
    .waitFor();
}

/** A trainee who does nothing, so that the debrief shows the fault's whole course. */
async function watchDrill(page: Page, url: string): Promise<void> {
  await page.clock.install();
  await page.goto(url);
  await page.getByLabel("Your name").fill("Trainee");
  await page.getByRole("button", { name: "Start" }).click();
  const machine = page.getByRole("status", { name: "Machine" });
  await machine.waitFor();
  while (await machine.isVisible()) {
    await page.clock.fastForward(3000);
    await page.waitForTimeout(300);
  }
  await page
    .getByText(/best action/i)
    .first()
    .waitFor();
  await page.waitForTimeout(2000);
}
