import { expect, test } from "vitest";
import { viewedStore } from "../test/fixture.ts";
import { addReviewableBuild } from "../test/reviewable.ts";
import { open, WITHOUT_3D } from "./page.ts";

test("a build is reviewed by keyboard, marked by box and brush, and its report saved", async () => {
  const { store, viewer } = await viewedStore();
  const id = await addReviewableBuild(store);
  const page = await open(`${viewer.url}#/review/${id}`, WITHOUT_3D);
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page.getByText("Incident 1: Debris").waitFor();
  await page.keyboard.press("c");
  await page.getByText("Give your name first.").waitFor();
  await page.keyboard.type("Reviewer 1\nnOnly dust\nd");
  await page.getByText("Incident 2: Streak").waitFor();
  await page.keyboard.type("3");
  await page.getByRole("link", { name: "Incidents 2/2" }).waitFor();
  await page.keyboard.type("u");
  await page.getByRole("link", { name: "Incidents 1/2" }).waitFor();

  for (const [tool, marking] of [
    ["Box", "missed"],
    ["Brush", "metal"],
  ]) {
    await button(tool).click();
    await page.getByLabel("What you mark").selectOption(marking);
    await page.mouse.move(560, 300);
    await page.mouse.down();
    await page.mouse.move(620, 340);
    await page.mouse.up();
    await button("Save mark").click();
  }
  await page.getByRole("link", { name: "Parts 0/2" }).click();
  await button("Reject").first().click();
  await page.getByText("Rejected by Reviewer 1").waitFor();
  expect(store.reviews.all(id)).toMatchObject([
    { decision: "dismiss", incident: { id: 1 }, note: "Only dust", reviewer: "Reviewer 1" },
    { decision: "relabel", kind: "hopping", note: "", isUndone: true },
    { type: "undo" },
    { type: "missed", kind: "anomaly", moment: { layer: 3 } },
    { type: "metal", isMetal: true },
    { decision: "reject", parts: [1] },
  ]);

  await page.getByRole("link", { name: "Report and export" }).click();
  const saved = page.waitForEvent("download");
  await page.getByRole("link", { name: "Report", exact: true }).click();
  expect((await saved).suggestedFilename()).toBe(`build-${id}.html`);
});
