import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { loadJudge, reanalyse, Recorder, Store, writeReport } from "@bedtwin/monitor";
import { opinionsOn, reviewedBuild, reviewedFrames, unpackArchive } from "@bedtwin/monitor/review";
import { countPixels, wholeFrame } from "@bedtwin/scene";
import { parse } from "csv-parse/sync";
import { unzipSync } from "fflate";
import seedrandom from "seedrandom";
import { expect, onTestFinished, test } from "vitest";
import { startViewer } from "../src/server/index.ts";
import { get, grid, job, temporaryFolder, viewedStore } from "./fixture.ts";
import { addReviewableBuild, addSighting, LUMP } from "./reviewable.ts";

const square = (left, top, side) => [
  [left, top, left + side, top, left + side, top + side, left, top + side],
];
const exposure = { layer: 2, phase: "exposure", attempt: 1 };

const send = (viewer, id, review) =>
  fetch(`${viewer.url}api/review/${id}`, {
    method: "POST",
    body: JSON.stringify({ reviewer: "A", ...review }),
  });
const file = async (viewer, id, ending) =>
  Buffer.from(await (await fetch(`${viewer.url}api/review/${id}/files/${ending}`)).arrayBuffer());
const decisions = (all) => all.map(({ review }) => review?.decision);

async function reviewable() {
  const place = await viewedStore();
  const id = await addReviewableBuild(place.store);
  const review = async (...reviews) => {
    for (const each of reviews)
      expect(await (await send(place.viewer, id, each)).json()).not.toHaveProperty("error");
    return get(place.viewer, `review/${id}`);
  };
  return { ...place, id, review };
}

test("two reviewers at once lose nothing, each undoes their own, and the monitor's results stay", async () => {
  const { folder, store, viewer, id, review } = await reviewable();
  const before = [store.results(id), store.incidents(id)];
  const other = await startViewer({ store: folder, port: 0 });
  onTestFinished(() => other.close());
  await Promise.all([
    send(viewer, id, { type: "confirm", incident: 1, note: "A lump." }),
    send(other, id, { type: "relabel", incident: 2, kind: "hopping", reviewer: "B" }),
  ]);
  const disputed = await review(
    { type: "dismiss", incident: 1, reviewer: "B" },
    { type: "accept", parts: [2] },
  );
  expect(disputed.incidents).toMatchObject([
    { review: { decision: "dismiss", reviewer: "B" }, dissents: [{ reviewer: "A", note: "A lump." }] },
    { kind: "streak", review: { kind: "hopping" } },
  ]);
  expect(`${await file(viewer, id, "html")}`).toContain("reviewers disagree on 1");
  expect(`${await file(viewer, id, "incidents.csv")}`).toContain("A had confirmed it: A lump.");
  const undone = await review({ type: "undo", reviewer: "B" });
  expect([decisions(undone.incidents), decisions(undone.parts)]).toEqual([
    ["confirm", "relabel"],
    [undefined, "accept"],
  ]);
  expect(undone.log.map(({ role }) => role)).toEqual([
    "operator",
    "monitor",
    "monitor",
    ...Array(5).fill("reviewer"),
  ]);
  expect(undone.log.at(-1)).toMatchObject({ name: "B", text: "Undid: Dismissed incident 1 (debris)" });
  expect([store.results(id), store.incidents(id)]).toEqual(before);
});

test("a dismissal or an acceptance does not cover what is found afterwards", async () => {
  const { store, id, review } = await reviewable();
  await review(
    { type: "dismiss", incident: 1 },
    { type: "accept", parts: [1] },
    { type: "accept", parts: [2] },
  );
  addSighting(store, id, 4, { ...LUMP, lastLayer: 4 });
  const { incidents, parts } = await review({
    type: "missed",
    moment: exposure,
    kind: "spatter",
    polygons: square(122, 52, 4),
  });
  expect(decisions(incidents)).toEqual([undefined, undefined]);
  expect(incidents[0].outdated.decision).toBe("dismiss");
  expect(parts[1]).toMatchObject({ missed: 1, outdated: { decision: "accept" } });
});

test("a decision that was slow to arrive covers only what its reviewer saw", async () => {
  const { store, id, review } = await reviewable();
  addSighting(store, id, 4, { ...LUMP, lastLayer: 4 });
  const { incidents, parts } = await review(
    { type: "dismiss", incident: 1, lastLayer: 2 },
    { type: "accept", parts: [1], verdict: "good" },
  );
  expect([incidents[0], parts[0]].map(({ outdated }) => outdated?.decision)).toEqual(["dismiss", "accept"]);
});

test("a request that comes again adds nothing, even at a server that never saw it", async () => {
  const { folder, store, id, review } = await reviewable();
  const requests = [
    { type: "confirm", incident: 1, key: "a" },
    { type: "dismiss", incident: 2, key: "b" },
    { type: "undo", key: "c" },
  ];
  await review(...requests);
  const restarted = await startViewer({ store: folder, port: 0 });
  onTestFinished(() => restarted.close());
  const replies = await Promise.all(requests.map(async (each) => (await send(restarted, id, each)).json()));
  expect(replies).toMatchObject([{}, {}, { undone: { decision: "dismiss" } }]);
  expect(store.reviews.all(id).map(({ isUndone }) => isUndone)).toEqual([false, true, false]);
});

test("a frame that was reviewed outlasts the retention rule", async () => {
  const { store, id, review } = await reviewable();
  const quiet = { ...exposure, layer: 1 };
  await review({ type: "missed", moment: quiet, kind: "spatter", polygons: square(10, 10, 4) });
  const other = await addReviewableBuild(store);
  await store.pictures.prune("folder", { gb: 0 });
  expect([id, other].map((each) => store.pictures.count(each, quiet))).toEqual([1, 0]);
});

test("a request that does not fit the build is refused, and stores nothing", async () => {
  const { store, viewer, id } = await reviewable();
  for (const [request, why] of [
    [{ type: "confirm", incident: 1, reviewer: " " }, /reviewer/],
    [{ type: "confirm", incident: 9 }, /no incident 9/],
    [{ type: "accept", parts: [1, 2] }, /Look at it again/],
    [{ type: "zone", polygons: square(900, 900, 5) }, /none of the bed/],
    [
      { type: "metal", moment: { ...exposure, layer: 9 }, polygons: square(0, 0, 5), isMetal: true },
      /no frame/,
    ],
    [{ type: "confirm", incident: 1, run: "of another store" }, /not the one/],
    [{ type: "undo" }, /nothing to undo/],
  ]) {
    const reply = await send(viewer, id, request);
    expect([reply.status, (await reply.json()).error]).toEqual([400, expect.stringMatching(why)]);
  }
  expect(store.reviews.all(id)).toEqual([]);
});

test("the report and its tables show both the monitor and the reviewers, and what is unreviewed", async () => {
  const { store, viewer, id, review } = await reviewable();
  expect(String(await file(viewer, id, "html"))).toContain("Nobody has reviewed this build.");
  const { parts } = await review(
    { type: "dismiss", incident: 1, note: "=1+1 <b>" },
    { type: "missed", moment: exposure, kind: "spatter", polygons: square(10, 10, 4) },
    { type: "join", parts: [1, 2], name: "Bracket" },
    { type: "reject", parts: [1, 2] },
  );
  expect(parts).toMatchObject([{ pieces: [1, 2], name: "Bracket", verdict: "review" }]);
  const written = await writeReport(store, store.build(id), { out: join(temporaryFolder(), "report.html") });
  expect(written.reviewedParts).toEqual([
    { name: "Bracket", pieces: [1, 2], decision: "reject", reviewer: "A" },
  ]);
  const page = String(await file(viewer, id, "html"));
  expect(page).toContain("Incidents: 1 dismissed, 1 unreviewed. Parts: 1 rejected. Reviewers added 1 defect");
  expect(page).toContain("=1+1 &lt;b&gt;");
  const rows = async (ending) => parse(await file(viewer, id, ending), { columns: true, bom: true });
  expect(await rows("incidents.csv")).toMatchObject([
    { kind: "debris", action: "alarm", review: "dismissed", reviewer: "A", note: "'=1+1 <b>" },
    { kind: "streak", review: "unreviewed" },
    { incident: "", review: "added", reviewedKind: "spatter", minXMm: "5", maxYMm: "95" },
  ]);
  expect((await rows("csv"))[0]).toMatchObject({
    partVerdict: "review",
    partReview: "rejected",
    reviewedName: "Bracket",
  });
});

test("the volume and the reviewed frames hold the masks as reviewers left them", async () => {
  const { store, viewer, id, review } = await reviewable();
  await review(
    { type: "relabel", incident: 1, kind: "spatter" },
    { type: "dismiss", incident: 2 },
    { type: "metal", moment: exposure, polygons: square(80, 50, 20), isMetal: false },
  );
  const nrrd = await file(viewer, id, "nrrd");
  const voxels = gunzipSync(nrrd.subarray(nrrd.indexOf("\n\n") + 2));
  const at = (column, row, layer) => voxels[((layer - 1) * 200 + 199 - row) * 200 + column];
  expect(voxels).toHaveLength(200 * 200 * 3);
  expect([at(85, 55, 1), at(85, 55, 2), at(62, 57, 2), at(5, 150, 3)]).toEqual([100, 0, 115, 0]);

  const frames = reviewedFrames(reviewedBuild(store, store.build(id)));
  expect(frames).toMatchObject([
    { moment: exposure, isMetalCorrected: true, defects: [{ kind: "spatter", status: "relabelled" }] },
    { moment: { layer: 3 }, isMetalCorrected: false, defects: [{ kind: "streak", status: "dismissed" }] },
  ]);
  expect(frames.map(({ metal }) => countPixels(metal))).toEqual([1000, 1200]);
});

test.each(["masks", "coco", "yolo"])(
  "the reviewed frames alone are saved with labels as %s",
  async (format) => {
    const { viewer, id, review } = await reviewable();
    expect(String(await file(viewer, id, `${format}.zip`))).toContain("nothing to export");
    await review({ type: "confirm", incident: 1 });
    const names = Object.keys(unzipSync(await file(viewer, id, `${format}.zip`)));
    expect(names.filter((name) => /images\/.*\.png$/i.test(name))).toHaveLength(1);
  },
);

test("a finding on which reviewers disagree is labelled neither sound nor faulty", async () => {
  const { viewer, id, review } = await reviewable();
  const classes = async () => {
    const files = unzipSync(await file(viewer, id, "coco.zip"));
    const name = Object.keys(files).find((each) => each.endsWith(".json"));
    const { annotations, categories } = JSON.parse(Buffer.from(files[name]));
    const names = annotations.map(
      (each) => categories.find((category) => category.id === each.category_id).name,
    );
    return names.filter((each) => each !== "part");
  };
  await review({ type: "confirm", incident: 1, reviewer: "A" });
  expect(await classes()).toEqual(["debris"]);
  await review({ type: "dismiss", incident: 1, reviewer: "B" });
  expect(await classes()).toEqual(["ignore"]);
});

test("an archive holds one build with its reviews and nothing else, and opens as a store", async () => {
  const { folder, store, viewer, id, review } = await reviewable();
  await addReviewableBuild(store, { name: "another customer" });
  writeFileSync(join(folder, "users.json"), "{}");
  await review({ type: "confirm", incident: 1 });
  const [desk, bytes] = [temporaryFolder(), await file(viewer, id, "tar")];
  expect(bytes.includes("another customer")).toBe(false);
  writeFileSync(join(desk, "whole.tar"), bytes);
  const opened = Store.existing(await unpackArchive(join(desk, "whole.tar"), desk));
  onTestFinished(() => opened.close());
  expect(readdirSync(opened.folder).filter((name) => !name.startsWith("builds.db"))).toEqual(["frames"]);
  const contents = (of) => [
    of.build(id),
    [...of.wholeResults(id)],
    of.reviews.all(id),
    of.pictures.at(id, exposure),
  ];
  expect(contents(opened)).toEqual(contents(store));
  writeFileSync(join(desk, "cut.tar"), bytes.subarray(0, bytes.length >> 1));
  await expect(unpackArchive(join(desk, "cut.tar"), desk)).rejects.toThrow(/cut short/);
});

test("a machine's map counts its own builds, without what was dismissed", async () => {
  const { store, viewer, id, review } = await reviewable();
  await addReviewableBuild(store);
  await addReviewableBuild(store, { machine: "another" });
  await review({ type: "dismiss", incident: 1 });
  const { builds, kinds, columns } = await get(viewer, `review/${id}/machine`);
  expect([builds, kinds]).toMatchObject([
    [2, 1],
    [
      { kind: "streak", builds: 2 },
      { kind: "debris", builds: 1 },
    ],
  ]);
  expect(kinds[0].cells.slice(30 * columns, 31 * columns)).toEqual(Array(columns).fill(2));
  expect((await get(viewer, "review")).map(({ unreviewed }) => unreviewed)).toEqual([2, 2, 1]);
});

test("a review survives a reanalysis, and a zone is ignored from then on at its own source alone", async () => {
  const { store, viewer } = await viewedStore();
  const [judge, grain] = [await loadJudge(), seedrandom("review")];
  const data = new Uint8Array(200 * 200).map(
    (_, at) => (Math.hypot((at % 200) - 150, at / 200 - 40) < 7 ? 40 : 122) + 8 * grain(),
  );
  const record = async (source) => {
    const recorder = new Recorder({ store, judge, source, job: job({ calibration: wholeFrame(grid) }) });
    const pictures = [{ ...grid, data, lamp: 1, format: "grey", rectified: false }];
    await recorder.record({ layer: 1, phase: "recoat", attempt: 1, pictures });
    return (await recorder.end("completed")).buildId;
  };
  const id = await record("here");
  await send(viewer, id, { type: "dismiss", incident: 1 });
  const { buildId } = await reanalyse(store, `${id}`);
  expect(decisions((await get(viewer, `review/${buildId}`)).incidents)).toEqual(["dismiss"]);

  await send(viewer, buildId, { type: "zone", polygons: square(135, 25, 30) });
  const counts = [await record("here"), await record("elsewhere")].map(
    (each) => store.incidents(each).length,
  );
  await send(viewer, id, { type: "undo" });
  expect([...counts, store.incidents(await record("here")).length]).toEqual([0, 1, 1]);
});

test("in a reanalysis a review goes to the incident that was reviewed, and not to one that lies inside it", () => {
  const lump = (id, from, to) => ({
    id,
    kind: "debris",
    firstLayer: 1,
    lastLayer: 2,
    box: [
      [from, from],
      [to, to],
    ],
  });
  const dismissal = { buildId: 1, reviewer: "A", decision: "dismiss", incident: lump(1, 0, 50) };
  const opinions = opinionsOn([lump(1, 10, 20), lump(2, 0, 50)], 2, [dismissal]);
  expect(decisions([...opinions.values()])).toEqual([undefined, "dismiss"]);
});

test("a part that reaches into a reviewer's zone is not called good", async () => {
  const { store, viewer } = await viewedStore();
  const ids = [
    await addReviewableBuild(store),
    await addReviewableBuild(store, { reviewedZones: square(135, 45, 10) }),
  ];
  // Carried on, it keeps the zone, though no review of it stands.
  const { job: zoned } = store.build(ids[1]);
  expect(store.reviews.zonesFor("folder", zoned)).toEqual(zoned.reviewedZones);
  const verdicts = await Promise.all(
    ids.map(async (id) => (await get(viewer, `review/${id}`)).parts[1].verdict),
  );
  expect(verdicts).toEqual(["good", "unverified"]);
});
