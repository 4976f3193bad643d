import { expect, onTestFinished, test } from "vitest";
import { startViewer } from "../../../dist/viewer.js";
import { temporaryFolder } from "../test/fixture.ts";
import { open, stateOf, WITHOUT_3D } from "./page.ts";

const PLATE = `
layerUm: 200
parts:
  - { name: Wall, shape: box, sizeMm: [10, 0.4, 12], rotateDeg: 90 }
  - { name: Block, shape: box, sizeMm: [10, 10, 3] }
`;

test("a part is coloured by its risk, a suggestion lowers it, and a build shows predicted beside observed", async () => {
  const viewer = await startViewer({ store: temporaryFolder(), port: 0 });
  onTestFinished(() => viewer.close());
  const page = await open(`${viewer.url}#/new`, WITHOUT_3D);
  const press = (name) => page.getByRole("button", { name }).click();
  const wall = page.getByRole("button", { name: "Part 1, Wall" });
  const fill = () => wall.locator("path").last().getAttribute("style");

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "plate.yaml", mimeType: "text/yaml", buffer: Buffer.from(PLATE) });
  await press("1 Wall");
  await page.getByText("has a high risk").waitFor();
  expect(await fill()).toContain("--grave");
  await press(/^Turn to/);
  await page.getByText("has a low risk").waitFor();
  expect(await fill()).toContain("--good");
  await press("Distortion");
  expect(await fill()).not.toContain("--good");

  await press("Start build");
  await expect.poll(() => stateOf(page), { timeout: 60_000 }).toBe("Building");
  await press("Machine");
  await press("Abort…");
  await press("Abort build");
  await press(/^Prediction$/);
  const row = page.getByRole("dialog", { name: "Predicted and observed" }).getByRole("row", { name: /Wall/ });
  expect(await row.textContent()).toMatch(/low.*stayed under the powder/);
});
