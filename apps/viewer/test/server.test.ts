import { once } from "node:events";
import { get as httpGet } from "node:http";
import { readGreyImage, wholeFrame } from "@bedtwin/scene";
import { expect, onTestFinished, test, vi } from "vitest";
import { startViewer } from "../src/server/index.ts";
import { addLayers, block, get, job, rectangle, result, temporaryFolder, viewedStore } from "./fixture.ts";

const debris = {
  kind: "debris",
  box: [
    [5, 90],
    [10, 95],
  ],
  areaMm2: 25,
  confidence: 1,
  parts: [],
  spans: rectangle(10, 10, 10, 10),
};

test("a live build is followed from a cursor, through each of its states", async () => {
  const { store, viewer } = await viewedStore();
  expect(await get(viewer, "builds")).toEqual({ builds: [], starting: null });
  const id = store.beginBuild(job(), "folder");
  addLayers(store, id, 2);
  store.addResult(id, result(3, { phase: "recoat", action: "pause", defects: [debris] }));
  const first = await get(viewer, `builds/${id}`);
  expect(first).toMatchObject({ state: "building", controllable: false, lastLayer: 3, lastExposedLayer: 2 });
  expect(first.marks).toEqual([{ layer: 3, kind: "debris", action: "pause" }]);

  store.setPrinterStatus(id, { state: "paused", reason: "Debris.", excluded: [] });
  store.addResult(id, result(3, { judged: false, action: "alarm" }), { reference: block });
  const second = await get(viewer, `builds/${id}?after=${first.cursor}`);
  expect(second).toMatchObject({ state: "paused", marks: [{ layer: 3, kind: "unjudged", action: "alarm" }] });
  const { top } = await get(viewer, `builds/${id}/layers/3`);
  expect(Object.keys(top[0].shapes)).toEqual(["unjudged"]);

  store.endBuild(id);
  expect((await get(viewer, `builds/${id}`)).state).toBe("recorded");
  store.endBuild(id, "crashed");
  expect((await get(viewer, "builds")).builds).toMatchObject([{ id, name: "block", state: "crashed" }]);
  const newer = store.beginBuild(job(), "folder");
  expect((await get(viewer, `builds?from=${newer}`)).builds).toMatchObject([{ id: newer }]);
});

test("a layer shows the frame with more to say, and owns up to a picture from another layer", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job(), "folder");
  const raw = {
    lamp: 1,
    format: "grey16",
    rectified: false,
    width: 1280,
    height: 1024,
    data: new Uint8Array(2 * 1280 * 1024).fill(90),
  };
  await store.pictures.add(id, { layer: 1, phase: "recoat", attempt: 1 }, [raw]);
  store.addResult(id, result(1, { phase: "recoat" }));
  store.addResult(id, result(2, { phase: "recoat", action: "alarm", defects: [debris] }));
  addLayers(store, id, 2);

  expect((await get(viewer, `builds/${id}/layers/1`)).frame).toMatchObject({
    phase: "exposure",
    photo: null,
  });
  expect((await get(viewer, `builds/${id}/layers/2?phase=exposure`)).frame.findings).toEqual([]);
  const { frame, labels, parts } = await get(viewer, `builds/${id}/layers/2`);
  expect(frame).toMatchObject({ phase: "recoat", isRedrawable: false, photo: { layer: 1 } });
  expect(frame.findings[0].outline).toEqual([[[20, 10, 10, 10, 10, 20, 20, 20]]]);
  expect({ labels, parts }).toEqual({
    labels: [{ id: 1, x: 70, y: 60 }],
    parts: [{ id: 1, areaMm2: 200, referenceAreaMm2: 200, area: 0, centroidDistanceMm: 0, match: 1 }],
  });
  const picture = await readGreyImage(Buffer.from(frame.photo.jpeg, "base64"));
  expect([picture.width, picture.height, picture.data[20_100]]).toEqual([200, 200, 90]);
});

test("a large frame comes with every pixel only to a page that has zoomed in", async () => {
  const { store, viewer } = await viewedStore();
  const [width, height] = [3000, 40];
  const grid = { width, height, mmPerPx: 0.1 };
  const id = store.beginBuild(job({ grid, calibration: wholeFrame(grid) }), "folder");
  const data = Uint8Array.from({ length: width * height }, (_, at) => (at % width < 1000 ? 40 : 200));
  await store.pictures.add(id, result(1), [
    { lamp: 1, format: "grey", rectified: false, width, height, data },
  ]);
  addLayers(store, id, 1);
  for (const [query, sent] of Object.entries({
    "": 1500,
    "raw=1": 1500,
    "detailed=1": 3000,
    "raw=1&detailed=1": 3000,
  })) {
    const { photo } = (await get(viewer, `builds/${id}/layers/1?${query}`)).frame;
    const picture = await readGreyImage(Buffer.from(photo.jpeg, "base64"));
    expect([photo.width, picture.width, picture.data.findIndex((grey) => grey > 120)]).toEqual([
      width,
      sent,
      sent / 3,
    ]);
  }
});

test("a fault that another stroke mended can still be looked at", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job(), "folder");
  store.addResult(id, result(1, { phase: "recoat", action: "recoat", defects: [debris] }));
  store.addResult(id, result(1, { phase: "recoat", attempt: 2, reason: "Clean." }));
  store.addResult(id, result(1, { attempt: 2 }));
  const { frame, verdicts } = await get(viewer, `builds/${id}/layers/1`);
  expect(frame).toMatchObject({ attempt: 1, attempts: [1, 2], findings: [{ kind: "debris" }] });
  expect(frame.findings[0].outline).toHaveLength(1);
  expect((await get(viewer, `builds/${id}/layers/1?attempt=2`)).frame.reason).toBe("Clean.");
  expect(verdicts.recoat).toEqual({ action: "recoat", findings: 1 });
});

test("an incident has the outline of its largest frame, and only its own verdicts in its lane", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job(), "folder");
  const lump = {
    id: 1,
    kind: "debris",
    firstLayer: 1,
    parts: [],
    box: [
      [0, 80],
      [20, 100],
    ],
    action: "recoat",
  };
  const streak = { ...debris, kind: "streak" };
  [10, 20, 15].forEach((size, at) => {
    const incidents = [{ ...lump, lastLayer: at + 1, peakAreaMm2: at === 0 ? 25 : 100 }];
    const defects = [streak, { ...debris, spans: rectangle(10, 10, size, size) }];
    const notify = [{ id: 1, action: "recoat" }];
    store.addResult(id, result(at + 1, { phase: "recoat", action: "recoat", defects, incidents, notify }));
  });
  const { spots, marks, cursor } = await get(viewer, `builds/${id}`);
  expect(spots).toMatchObject([
    { firstLayer: 1, lastLayer: 3, outline: [[[30, 10, 10, 10, 10, 30, 30, 30]]] },
  ]);
  expect(marks.slice(0, 2).map(({ kind, action }) => [kind, action])).toEqual([
    ["streak", "continue"],
    ["debris", "recoat"],
  ]);
  expect((await get(viewer, `builds/${id}?after=${cursor}`)).spots).toEqual([]);
  expect((await get(viewer, "builds?limit=1")).builds).toMatchObject([
    { kinds: ["debris"], partNames: ["Block"] },
  ]);
});

test("a chart's column keeps the extremes of its layers", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job(), "folder");
  addLayers(store, id, 10, 6);
  const columns = await get(viewer, `builds/${id}/trend?part=1&size=4&above=4`);
  expect(columns).toMatchObject([
    { firstLayer: 5, lastLayer: 8, part: { area: [-0.5, 0], match: [0.5, 1] } },
    { firstLayer: 9, lastLayer: 10, part: { area: [0, 0] } },
  ]);
  const [other] = await get(viewer, `builds/${id}/trend?part=2&size=16`);
  expect([other.part, other.all.match]).toEqual([{}, [0.5, 1]]);
});

test("truth marks hits, misses and false alarms, as far as it is known", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job(), "folder");
  for (let layer = 1; layer <= 6; layer++)
    store.addResult(id, result(layer, { phase: "recoat", defects: layer === 2 ? [] : [debris] }));
  const event = (kind, layer, firstVisibleLayer = layer) => ({
    kind,
    firstLayer: layer,
    lastLayer: layer,
    firstVisibleLayer,
    part: null,
    box: debris.box,
  });
  const truth = [event("debris", 1), event("streak", 2), event("spatter", 2, null), event("lost-focus", 2)];
  store.setExtra(id, { scenario: {}, truth, score: { layers: { layers: 4 } } });
  const { events, falseFindings } = await get(viewer, `builds/${id}/truth`);
  expect(events.map(({ grade }) => grade)).toEqual(["hit", "miss", "faint", "camera", "false"]);
  expect(events.at(-1)).toMatchObject({ kind: "debris", firstLayer: 3, lastLayer: 4 });
  expect(falseFindings.map(({ layer }) => layer)).toEqual([3, 4]);
});

test("bad requests are refused", async () => {
  const { store, viewer } = await viewedStore();
  addLayers(store, store.beginBuild(job(), "folder"), 1);
  const cases = [
    [400, "builds/one"],
    [400, "builds/1?after=-1"],
    [400, "builds/1/layers/1?phase=dusk"],
    [400, "builds/1/slabs?size=0"],
    [400, "builds/1/slabs?mode=x-ray"],
    [404, "builds/1/truth"],
    [404, "builds/1/layers/1/redrawn?phase=recoat&attempt=1"],
    [404, "builds/2"],
    [404, "builds/1/layers/2"],
  ];
  for (const [status, path] of cases)
    expect([path, (await fetch(`${viewer.url}api/${path}`)).status]).toEqual([path, status]);
});

test("requests past the rate are refused until the next second", async () => {
  const { viewer } = await viewedStore();
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const ask = async () => (await once(httpGet(`${viewer.url}api/builds`), "response"))[0].resume();
  for (let asked = 0; asked < 1000; asked++) expect((await ask()).statusCode).toBe(200);
  expect(await ask()).toMatchObject({ statusCode: 429, headers: { "retry-after": "1" } });
  vi.advanceTimersByTime(1000);
  expect((await ask()).statusCode).toBe(200);
});

test("a busy port is named", async () => {
  const { viewer } = await viewedStore();
  const port = Number(new URL(viewer.url).port);
  await expect(startViewer({ store: temporaryFolder(), port })).rejects.toThrow(`Port ${port} is in use.`);
});
