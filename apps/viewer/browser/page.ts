import sharp from "sharp";
import { expect, onTestFinished } from "vitest";
import { launch } from "./chromium.ts";

/** The 3D view is drawn in software, which takes most of a test's time. */
export const WITHOUT_3D = { hasWebGl: false };
export const TABLET = { ...WITHOUT_3D, viewport: { width: 768, height: 950 }, hasTouch: true };

/** Opens a page in a browser of its own. The test fails if the page throws, logs a WebGL error or leaves its server. */
export async function open(url: string, { prepare, hasWebGl, ...device } = {}) {
  const browser = await launch(hasWebGl);
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...device });
  context.setDefaultTimeout(180_000);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) =>
      /GL_INVALID|Shader Error|Content Security/.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()),
  );
  onTestFinished(async ({ task }) => {
    if (task.result.state === "fail")
      console.error(await page.ariaSnapshot({ timeout: 10_000 }).catch(String));
    await browser.close();
    expect(faults).toEqual([]);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}

export const stateOf = (page) => page.getByRole("status", { name: "State" }).textContent();

export const layerOf = async (page) => Number(await page.getByRole("slider", { name: "Layer" }).inputValue());

export const canvasOf = (page) => page.locator("canvas[data-engine]");

/** The 3D view as the screen shows it, without what lies over it. */
export async function pixelsOf(page) {
  // The page's policy forbids the style sheet that a screenshot could add.
  const showOverlays = (visibility) =>
    page
      .locator(".tags, .banners, .viewport .foot")
      .evaluateAll((all, to) => all.forEach(({ style }) => (style.visibility = to)), visibility);
  await showOverlays("hidden");
  const shot = await canvasOf(page).screenshot();
  await showOverlays("");
  return sharp(shot).removeAlpha().raw().toBuffer();
}

/** How many of those pixels have the hue of each material. */
export async function coloursOf(page) {
  const pixels = await pixelsOf(page);
  const counts = { matching: 0, missing: 0, extra: 0, support: 0 };
  for (let at = 0; at < pixels.length; at += 3) {
    const [red, green, blue] = [pixels[at], pixels[at + 1], pixels[at + 2]];
    if (blue > 100 && blue > 3 * red) counts.missing++;
    else if (red > 100 && red > 1.5 * green && red > 3 * blue) counts.extra++;
    else if (green > 55 && green > 1.2 * red && green > 1.1 * blue) counts.support++;
    else if (red > 85 && blue >= red && blue < 1.08 * red) counts.matching++;
  }
  return counts;
}
