import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { faultSchema } from "@bedtwin/synth-data";
import { expect, test } from "vitest";
import { faultForms } from "../src/server/twin/fault-forms.ts";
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
    const refusal = { status: 400, error: expect.stringContaining("Drop that file together with it") };
    expect(await post("twin/open", { source: named })).toEqual(refusal);
  }

  const broken = await post("twin/preview", {
    parts: [{ file: await upload("torn.stl", "solid x\nfacet") }],
  });
  expect(broken).toEqual({ status: 400, error: expect.stringMatching(/^Cannot read torn\.stl: /) });
  await viewer.close();
  viewer.close = async () => {};
  await expect(viewer.build("demo", {})).rejects.toThrow("The viewer has stopped");
  expect(readdirSync(join(folder, "uploads"))).toEqual([]);
});

test("an upload that one viewer has built outlasts another viewer that was sent it too", async () => {
  const folder = temporaryFolder();
  const [idle, building] = [new Uploads(folder), new Uploads(folder)];
  const bytes = Buffer.from(wedgeStl);
  await idle.add("spare.stl", bytes);
  await idle.add("wedge.stl", bytes);
  const key = await building.add("wedge.stl", bytes);
  await building.keep([key]);
  await Promise.all([idle.close(), building.close()]);
  expect(readdirSync(idle.folder)).toEqual([key.split("/")[0]]);
  expect(readFileSync(join(idle.folder, key), "utf8")).toBe(wedgeStl);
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
