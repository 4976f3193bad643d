import { expect, test } from "vitest";
import { viewedStore } from "../test/fixture.ts";
import { addReviewableBuild } from "../test/reviewable.ts";
import { open, WITHOUT_3D } from "./page.ts";
import { startRelay } from "./relay.ts";

test("a build is reviewed by keyboard, box and brush over a bad link, and a reload loses nothing", async () => {
  const { store, viewer } = await viewedStore();
  const id = await addReviewableBuild(store);
  const relay = await startRelay(viewer.url, 1);
  const page = await open(`${relay.url}#/review/${id}`, WITHOUT_3D);
  const type = (keys) => page.keyboard.type(keys);
  const shows = async (text) => {
    await page.getByText(text).first().waitFor();
    await page.locator(".review-frame[aria-busy=false]").waitFor();
  };
  const drag = async () => {
    await page.mouse.move(560, 300);
    await page.mouse.down();
    await page.mouse.move(620, 340);
    await page.mouse.up();
  };
  await shows("Incident 1: Debris");
  await type("c");
  await shows("Give your name first.");

  // Two decisions, a note and a box are all unsent when the page is reloaded.
  await page.route("**/api/review/*", (route) =>
    route.request().method() === "POST" ? route.abort() : route.continue(),
  );
  await type("Reviewer 1\nnOnly dust\nd3nA dent\nb");
  await shows("Saving 2…");
  await drag();
  await page.reload();
  await page.unrouteAll();
  await shows("Incidents 2/2");
  await shows("Incident 2: Streak");
  // A mark waits on its frame while another is drawn elsewhere.
  await page.keyboard.press("ArrowUp");
  await shows("Incident 1: Debris");
  await type("b");
  await drag();
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowDown");
  await shows("Incident 2: Streak");
  await page.keyboard.press("ArrowLeft");
  await page.getByRole("button", { name: "Unsaved mark in layer 3" }).click();
  await page.getByRole("button", { name: "Unsaved mark" }).waitFor({ state: "detached" });
  await shows("Incident 2: Streak");
  await type("s");
  await page.getByLabel("What you mark").selectOption("metal");
  await drag();
  await type("su");
  await shows("Saved: Undid: Added metal to the mask");

  await page.getByRole("link", { name: "Parts 0/2" }).click();
  await page.getByText("Part 2").waitFor();
  await type("ra");
  await page.getByText("Accepted by Reviewer 1").waitFor();
  expect(store.reviews.all(id)).toMatchObject([
    { decision: "dismiss", incident: { id: 1 }, note: "Only dust", reviewer: "Reviewer 1" },
    { decision: "relabel", incident: { id: 2 }, kind: "hopping", note: "" },
    { type: "missed", kind: "anomaly", moment: { layer: 3 }, note: "A dent" },
    { type: "metal", isMetal: true, isUndone: true },
    { type: "undo" },
    { decision: "reject", parts: [1] },
    { decision: "accept", parts: [2] },
  ]);
  expect(relay.unmet()).toEqual([]);

  await page.goto(`${relay.url}#/builds/${id}`);
  await page.getByRole("link", { name: "Rejected" }).waitFor();
  await page.getByRole("link", { name: "Report", exact: true }).click();
  const archive = await page.getByRole("link", { name: "Archive" }).getAttribute("href");
  const reply = await fetch(new URL(archive, viewer.url));
  expect(reply.headers.get("Content-Disposition")).toContain(`build-${id}.tar`);
  expect(await reply.text()).toContain("Only dust");
});

test("each tab keeps its reviewer over a reload, and an undo returns to its part", async () => {
  const { store, viewer } = await viewedStore();
  const id = await addReviewableBuild(store);
  const page = await open(`${viewer.url}#/review/${id}/parts`, WITHOUT_3D);
  await page.locator("#reviewer-name").fill("Reviewer 1");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.locator("#reviewer-name").fill("Reviewer 2");
  await page.reload();
  await page.getByText("Part 2").waitFor();
  await page.keyboard.type("au");
  await page.getByText("Saved: Undid").waitFor();
  await page.locator("tr[aria-current=true]").getByText("Part 1").waitFor();
  expect(store.reviews.all(id).map(({ reviewer }) => reviewer)).toEqual(["Reviewer 1", "Reviewer 1"]);
});
