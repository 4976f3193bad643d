import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPolicy } from "@bedtwin/monitor";
import { faultSchema, loadScenario } from "@bedtwin/synth-data";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { withFieldLabels } from "../src/page/twin/field-labels.ts";
import { openDraft, planDraft, readDraft } from "../src/server/twin/drafts.ts";
import { takeDrop } from "../src/server/twin/dropped-files.ts";
import { faultForms } from "../src/server/twin/fault-forms.ts";
import { savedScenarioOf } from "../src/server/twin/saved-scenario.ts";
import { Uploads } from "../src/server/twin/uploads.ts";
import { job, temporaryFolder, viewedStore } from "./fixture.ts";
import { wedgeStl } from "./wedge.ts";

async function twin() {
  const { folder, store, viewer } = await viewedStore();
  const post = async (path, data) => {
    const body = typeof data === "string" ? data : JSON.stringify(data);
    const response = await fetch(`${viewer.url}api/${path}`, { method: "POST", body });
    return { status: response.status, ...(await response.json()) };
  };
  const upload = async (name, text) => (await post(`twin/files?name=${encodeURIComponent(name)}`, text)).key;
  return { folder, store, viewer, post, upload };
}

test("a page's scenario takes its parts from its uploads, and can name no other file", async () => {
  const { folder, viewer, post, upload } = await twin();
  const part = await upload("..\\..//Wedge.STL", wedgeStl);
  expect(part).toMatch(/^[\da-f]{16}\/Wedge.STL$/);
  const source = await upload("job.yaml", "parts: [{ file: /home/me/wedge.stl, at: [40, 60] }]");
  const { status, ...draft } = await post("twin/open", { source, companions: [part] });
  expect([status, draft]).toMatchObject([200, { machine: "eos-m290", parts: [{ file: part }] }]);
  const { parts, layerCount } = await post("twin/preview", draft);
  expect([layerCount, parts]).toMatchObject([50, [{ name: "Wedge", at: [40, 60], sizeMm: [30, 20, 2] }]]);

  const outside = join(temporaryFolder(), "private.stl");
  writeFileSync(outside, wedgeStl);
  const sphere = [{ shape: "sphere", diameterMm: 9 }];
  for (const named of [
    outside,
    { parts: [{ File: outside }] },
    { parts: [{ file: `${part}/../../../bedtwin.db` }] },
    { parts: [{ references: folder }] },
    { parts: sphere, background: folder },
    { parts: sphere, machine: outside },
  ]) {
    const refusal = { status: 400, error: expect.stringContaining("Drop that file here too") };
    expect(await post("twin/open", { source: named })).toEqual(refusal);
  }

  const broken = await post("twin/preview", {
    parts: [{ file: await upload("torn.stl", "solid x\nfacet") }],
  });
  expect(broken).toEqual({ status: 400, error: expect.stringMatching(/^Cannot read torn\.stl: /) });
  await viewer.close();
  viewer.close = async () => {};
  await expect(viewer.build("demo", {})).rejects.toThrow("The viewer has stopped");
});

const JOB = "parts: [{ file: wedge.stl }]\nfaults: [{ kind: debris, layer: 7 }]";

/** Drops files on one plate as the page does, with no server between. */
function plate() {
  const folder = temporaryFolder();
  vi.stubEnv("XDG_CACHE_HOME", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const uploads = new Uploads(folder);
  const state = { parts: [], earlier: [], lost: [], waiting: undefined };
  const drop = async (files) => {
    const dropped = [];
    for (const [name, content] of Object.entries(files))
      dropped.push(await uploads.add(name, Buffer.from(content)));
    const outcome = await takeDrop(uploads, { ...state, dropped });
    state.earlier.unshift(...dropped);
    Object.assign(state, { parts: outcome.parts ?? state.parts, waiting: outcome.waiting?.source });
    return outcome;
  };
  return { folder, uploads, state, drop };
}

test.each([
  ["together", [{ "wedge.stl": wedgeStl, "job.yaml": JOB }]],
  ["the part first", [{ "wedge.stl": wedgeStl }, { "job.yaml": JOB }]],
  ["the scenario first", [{ "job.yaml": JOB }, { "Wedge.STL": wedgeStl }]],
  ["in a zip", [{ "saved.zip": zipSync({ "job.yaml": strToU8(JOB), "wedge.stl": strToU8(wedgeStl) }) }]],
])("a scenario and its part, dropped %s, make the same job", async (_, drops) => {
  const { uploads, drop } = plate();
  let outcome;
  for (const files of drops) outcome = await drop(files);
  expect(outcome.replacement).toMatchObject({
    name: "job",
    parts: [{ id: 1 }],
    faults: [{ kind: "debris", layer: 7 }],
  });
  expect(uploads.has(outcome.replacement.parts[0].file)).toBe(true);
});

test("a file that is no part is refused, a long name keeps its start, and a lost file goes back to its part", async () => {
  const { state, drop } = plate();
  await expect(drop({ "holiday.jpg": "JFIF" })).rejects.toThrow(
    /^holiday.jpg is neither a part nor a scenario/,
  );
  await expect(drop({ "torn.stl": "solid x\nfacet" })).rejects.toThrow(/Cannot read/);
  await expect(drop({ "a.stl": wedgeStl, "job.slm": "x" })).rejects.toThrow(/None of the 2 files was added/);
  const name = `Düse ${"ü".repeat(120)}.stl`;
  const [{ file }] = (await drop({ [name]: wedgeStl })).parts;
  expect(file).toMatch(/\/Düse ü+\.stl$/);
  expect((await drop({ [name]: wedgeStl })).parts.map(({ id }) => id)).toEqual([1, 2]);
  state.lost = [file];
  expect((await drop({ [name]: wedgeStl })).parts).toHaveLength(2);
});

test("a fault beyond the last layer is refused, in the page's words", async () => {
  const { uploads } = plate();
  const parts = [{ shape: "cylinder", diameterMm: 9, heightMm: 2 }];
  const refusal = (job) =>
    readDraft(uploads, { parts, ...job })
      .then(planDraft)
      .catch(({ message }) => withFieldLabels(message));
  expect(await refusal({ faults: [{ kind: "debris", layer: 51 }] })).toMatch(
    /^Fault 1: it starts in layer 51, but the build has only 50/,
  );
  expect(await refusal({ faults: [{ kind: "debris", layer: 50 }] })).toMatchObject({ layerCount: 50 });
  expect(await refusal({ layerUm: 2 })).toBe("Layer (µm): must be at least 5, not 2");
});

test("Save holds the policy that judged the build, and the page opens it again", async () => {
  const { store } = await viewedStore();
  const { uploads } = plate();
  const scenario = await loadScenario({ parts: [{ shape: "sphere", diameterMm: 9 }] });
  const saved = async (policy) => {
    const id = store.beginBuild(job(), "folder", {
      model: { name: "m", sha256: null },
      policy,
      showsChamber: false,
    });
    store.setExtra(id, { scenario });
    const { name, bytes } = await savedScenarioOf(store, store.build(id));
    return { name, bytes, draft: await openDraft(uploads, await uploads.add(name, bytes)) };
  };
  const preset = await loadPolicy("three-patches");
  expect(await saved(preset)).toMatchObject({ name: "block-1.yaml", draft: { policy: "three-patches" } });
  const own = { ...preset, name: "ours", maxRecoats: 4 };
  const { bytes, draft } = await saved(own);
  expect(Object.keys(unzipSync(bytes))).toEqual(["block-2.yaml", "policy.yaml"]);
  expect(await loadPolicy(uploads.locate(draft.policy))).toEqual(own);
});

test("an upload is kept for a week, and for good once it has been built", async () => {
  const { folder, uploads } = plate();
  const add = (name) => uploads.add(name, Buffer.from(wedgeStl));
  const keys = [await add("old.stl"), await add("built.stl"), await add("recent.stl")];
  await uploads.keep([uploads.locate(keys[1])]);
  for (const key of keys.slice(0, 2)) utimesSync(uploads.locate(key), 0, 0);
  await add("new.stl");
  expect(keys.map((key) => new Uploads(folder).has(key))).toEqual([false, true, true]);
  expect(readdirSync(join(folder, "uploads"))).toHaveLength(3);
});

test("copies of a request get one reply, and a key holds only for its own path", async () => {
  const { viewer } = await viewedStore();
  const upload = async (key, body, path = "twin/files?name=a.stl") =>
    (
      await fetch(`${viewer.url}api/${path}`, { method: "POST", body, headers: { "Idempotency-Key": key } })
    ).json();
  const [first, copy] = await Promise.all([upload("1", "one"), upload("1", "two")]);
  expect([copy, await upload("1", "three")]).toEqual([first, first]);
  expect(await upload("2", "three")).not.toEqual(first);
  expect(await upload("1", "[]", "twin/lost")).toEqual([]);
});

test("orders need a live printer, and faults the viewer's own", async () => {
  const { store, viewer, post } = await twin();
  store.beginBuild(job(), "folder");
  for (const [status, path, body] of [
    [400, "orders", "pause"],
    [400, "orders", { action: "close" }],
    [400, "orders", { action: "set-exposure", exposure: 0 }],
    [409, "orders", { action: "pause" }],
    [409, "faults", { fault: { kind: "debris" } }],
    [409, "speed", { layersPerSecond: 1 }],
  ])
    expect([body, (await post(`builds/1/${path}`, body)).status]).toEqual([body, status]);
  expect((await fetch(`${viewer.url}api/builds/1/scenario`)).status).toBe(404);
  expect(await post("twin/start", { draft: {}, policy: "mine.yaml" })).toMatchObject({ status: 400 });
});

test("every kind of fault has a form, and may be left blank", () => {
  const forms = faultForms();
  expect(forms).toHaveLength(faultSchema.options.length - 1);
  for (const { kind } of forms) expect(faultSchema.safeParse({ kind, fromLayer: 1 }).success).toBe(true);
  expect(forms.find(({ kind }) => kind === "debris").fields.map(({ type }) => type)).toEqual([
    "point",
    "number",
    "number",
  ]);
});
