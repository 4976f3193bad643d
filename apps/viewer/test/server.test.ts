import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { readGreyImage } from "@bedtwin/scene";
import { expect, onTestFinished, test, vi } from "vitest";
import { Store } from "@bedtwin/monitor";
import { startViewer } from "../src/server/index.ts";
import { job, rectangle, result, temporaryFolder, viewedStore } from "./fixture.ts";

const block = rectangle(50, 50, 40, 20);
const metrics = (match) => [
  { id: 1, areaMm2: 200 * match, referenceAreaMm2: 200, centroidDistanceMm: 0, match },
];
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

async function ask(viewer, path, { body, ...options } = {}) {
  const [response] = await once(request(`${viewer.url}api/${path}`, options).end(body), "response");
  return { status: response.statusCode, body: await json(response) };
}

const get = async (viewer, path) => (await ask(viewer, path)).body;

function addLayers(store, id, count, faultyLayer = 0) {
  for (let layer = 1; layer <= count; layer++) {
    const [observed, match] = layer === faultyLayer ? [rectangle(50, 50, 20, 20), 0.5] : [block, 1];
    store.addResult(id, result(layer, { observed, parts: metrics(match) }), { reference: block });
  }
}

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
  expect((await get(viewer, `builds/${id}`)).state).toBe("disconnected");
  store.endBuild(id, "crashed");
  expect((await get(viewer, "builds")).builds).toMatchObject([{ id, name: "block", state: "crashed" }]);
});

test("a tall build is a bounded number of slabs, and one bad layer among them still shows", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job({ layerCount: 3459 }), "folder");
  addLayers(store, id, 3459, 1000);
  const slabs = [];
  for (
    let more;
    (more = await get(viewer, `builds/${id}/slabs?above=${slabs.at(-1)?.lastLayer ?? 0}`)).length > 0;
  )
    slabs.push(...more);
  expect(slabs).toHaveLength(247);
  expect(slabs.filter(({ shapes }) => shapes.missing)).toMatchObject([{ firstLayer: 995, lastLayer: 1008 }]);

  // A cut shows no fault from above it, and its own layer as it is.
  const cutAt = async (layer) =>
    (await get(viewer, `builds/${id}/layers/${layer}`)).top.map((slab) => [
      slab.firstLayer,
      slab.lastLayer,
      "missing" in slab.shapes,
    ]);
  expect(await cutAt(999)).toEqual([
    [995, 998, false],
    [999, 999, false],
  ]);
  expect(await cutAt(1002)).toEqual([
    [995, 1001, true],
    [1002, 1002, false],
  ]);

  const reads = vi.spyOn(Store.prototype, "masks");
  onTestFinished(() => reads.mockRestore());
  await cutAt(30);
  const low = reads.mock.calls.splice(0).length;
  await cutAt(3000);
  expect(reads).toHaveBeenCalledTimes(low);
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
  await store.addPictures(id, { layer: 1, phase: "recoat", attempt: 1 }, [raw]);
  store.addResult(id, result(1, { phase: "recoat" }));
  store.addResult(id, result(2, { phase: "recoat", action: "alarm", defects: [debris] }));
  addLayers(store, id, 2);

  expect((await get(viewer, `builds/${id}/layers/1`)).frame).toMatchObject({
    phase: "exposure",
    picture: null,
  });
  expect((await get(viewer, `builds/${id}/layers/2?phase=exposure`)).frame.findings).toEqual([]);
  const { frame, labels, parts } = await get(viewer, `builds/${id}/layers/2`);
  expect(frame).toMatchObject({ phase: "recoat", picture: { layer: 1 } });
  expect(frame.findings[0].outline).toEqual([[[20, 10, 10, 10, 10, 20, 20, 20]]]);
  expect({ labels, parts }).toEqual({ labels: [{ id: 1, x: 70, y: 60 }], parts: metrics(1) });
  const picture = await readGreyImage(Buffer.from(frame.picture.url.split(",")[1], "base64"));
  expect([picture.width, picture.height, picture.data[20_100]]).toEqual([200, 200, 90]);
});

test("a fault that another stroke mended can still be looked at", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job(), "folder");
  store.addResult(id, result(1, { phase: "recoat", action: "recoat", defects: [debris] }));
  store.addResult(id, result(1, { phase: "recoat", attempt: 2, reason: "Clean." }));
  store.addResult(id, result(1, { attempt: 2 }));
  const { frame, verdicts } = await get(viewer, `builds/${id}/layers/1`);
  expect(frame).toMatchObject({ attempt: 1, afterwards: "Clean.", findings: [{ kind: "debris" }] });
  expect(frame.findings[0].outline).toHaveLength(1);
  expect(verdicts.recoat).toEqual({ action: "recoat", findings: 1 });
});

test("with no reference, metal is drawn as seen and not as extra", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job({ parts: [] }), "folder");
  store.addResult(id, result(1, { observed: block }));
  expect(Object.keys((await get(viewer, `builds/${id}/slabs`))[0].shapes)).toEqual(["matching"]);
});

test("bad requests are refused", async () => {
  const { store, viewer } = await viewedStore();
  addLayers(store, store.beginBuild(job(), "folder"), 1);
  const cases = [
    [400, "builds/one"],
    [400, "builds/1?after=-1"],
    [400, "builds/1/layers/1?phase=dusk"],
    [404, "builds/2"],
    [404, "builds/1/layers/2"],
  ];
  for (const [status, path, options] of cases)
    expect([path, (await ask(viewer, path, options)).status]).toEqual([path, status]);
});

test("a busy port is named", async () => {
  const { viewer } = await viewedStore();
  const port = Number(new URL(viewer.url).port);
  await expect(startViewer({ store: temporaryFolder(), port })).rejects.toThrow(`Port ${port} is in use.`);
});
