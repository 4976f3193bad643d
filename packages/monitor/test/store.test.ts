import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { MACHINES } from "@bedtwin/scene";
import fc from "fast-check";
import Database from "libsql";
import { afterEach, beforeEach, expect, test } from "vitest";
import { packParts, packSpans, unpackParts, unpackSpans } from "../src/store/packing.ts";
import { Store } from "../src/store/store.ts";

const job = {
  build: "run-1",
  name: "it's a bracket",
  machine: "eos-m290",
  grid: { width: 750, height: 750, mmPerPx: 1 / 3 },
  layerUm: 40,
  layerCount: 100,
  recoatDirection: "-x",
  calibration: MACHINES["eos-m290"].camera,
  parts: [{ id: 1, name: "bracket" }],
};
const square = Uint16Array.of(10, 20, 30, 1, 11, 20, 30, 1);
const streak = {
  kind: "streak",
  box: [
    [0, 1],
    [250, 2],
  ],
  areaMm2: 250,
  confidence: 0.9,
  parts: [1],
};
const parts = [{ id: 1, areaMm2: 2, referenceAreaMm2: 2.5, centroidDistanceMm: null, match: 0.8 }];

function result(layer, fields = {}) {
  const verdict = { judged: true, action: "continue", reason: "Fine.", incidents: [], notify: [] };
  return {
    layer,
    phase: "exposure",
    attempt: 1,
    ...verdict,
    defects: [],
    parts,
    observed: square,
    ...fields,
  };
}

function picture(grey) {
  const data = Uint8Array.of(0, grey, grey, 0).subarray(1, 3);
  return { lamp: 1, format: "grey", rectified: false, width: 2, height: 1, data };
}

let folder, store;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "bedtwin-store-"));
  store = new Store(join(folder, "data"));
});
afterEach(() => {
  store.close();
  rmSync(folder, { recursive: true });
});

test("another connection follows a build from its start to its end", () => {
  const reader = new Store(join(folder, "data"));
  const id = store.beginBuild(job, "opc.tcp://127.0.0.1:4840");
  store.addResult(id, result(1));
  const [first] = reader.results(id);
  expect(first).toMatchObject({ layer: 1, judged: true, parts, defects: [] });

  const reference = Uint16Array.of(10, 19, 30, 0x8001);
  const spans = Uint16Array.of(5, 0, 750, 1);
  store.addResult(id, result(2, { action: "alarm", defects: [{ ...streak, spans }] }), { reference });
  store.setPrinterStatus(id, { state: "paused", reason: "A streak.", excluded: [1] });
  store.setExtra(id, { seed: 0, truth: [] });
  store.setExtra(id, { truth: [{ part: null }] });
  expect(reader.results(id, { after: first.cursor }).map((row) => row.defects)).toEqual([[streak]]);
  const second = { layer: 2, phase: "exposure" };
  expect(["reference", "observed"].map((role) => reader.mask(id, second, role))).toEqual([reference, square]);
  expect(reader.defectMasks(id, second)).toEqual([spans]);
  expect(reader.builds()).toMatchObject([
    { id, job, live: true, lastLayer: 2, outcome: null, printer: { state: "paused", excluded: [1] } },
  ]);

  store.endBuild(id, "stopped");
  expect(reader.build(id)).toMatchObject({
    live: false,
    outcome: "stopped",
    extraRevision: 2,
  });
  expect(reader.extra(id)).toEqual({ truth: [{ part: null }] });
  reader.close();
});

test("finds the nearest kept picture of a phase", async () => {
  const id = store.beginBuild(job, "test");
  await store.pictures.add(id, { layer: 10, phase: "recoat", attempt: 1 }, [picture(1)]);
  await store.pictures.add(id, { layer: 10, phase: "recoat", attempt: 2 }, [picture(2)]);
  await store.pictures.add(id, { layer: 20, phase: "recoat", attempt: 1 }, [picture(3)]);
  expect(store.pictures.nearest(id, { layer: 14, phase: "recoat" })).toMatchObject({
    ...picture(2),
    layer: 10,
  });
  expect(store.pictures.nearest(id, { layer: 10, phase: "recoat", attempt: 1 }).data[0]).toBe(1);
  expect(store.pictures.nearest(id, { layer: 16, phase: "recoat" }).layer).toBe(20);
  expect(store.pictures.nearest(id, { layer: 10, phase: "exposure" })).toBeUndefined();
});

test("a frame is recorded once, and whole or not at all", async () => {
  const id = store.beginBuild(job, "test");
  for (const [grey, action] of ["continue", "pause"].entries()) {
    await store.pictures.add(id, result(1), [picture(grey)]);
    store.addResult(id, result(1, { action }));
  }
  const files = [{ name: null }];
  expect(() => store.addResult(id, result(2), { files })).toThrow(/Cannot write to .*builds\.db/);
  expect(store.results(id)).toMatchObject([{ layer: 1, action: "continue" }]);
  expect(store.pictures.at(id, result(1))).toMatchObject([picture(0)]);
});

test("a picture keeps the calibration that it was taken under", async () => {
  const setup = {
    model: { name: "bedtwin", sha256: "ab" },
    policy: { name: "default" },
    showsChamber: false,
  };
  for (const [at, distortion] of [0, 0, 0.1].entries()) {
    const id = store.beginBuild({ ...job, calibration: { ...job.calibration, distortion } }, "test", setup);
    await store.pictures.add(id, result(at + 1), [picture(1)]);
  }
  expect([1, 2, 3].map((layer) => store.pictures.at(1, result(layer))[0].calibration.distortion)).toEqual([
    0, 0, 0.1,
  ]);
  expect(store.setups(1)).toHaveLength(2);
  expect(store.build(1)).toMatchObject({ model: setup.model, policy: setup.policy });
});

test("a build whose writer was killed is not live, keeps its results and can be carried on", async () => {
  const script = `
    import { Store } from ${JSON.stringify(new URL("../src/store/store.ts", import.meta.url))};
    const store = new Store(process.argv[1]);
    const id = store.beginBuild(${JSON.stringify(job)}, "test");
    store.addResult(id, { ...${JSON.stringify(result(1))}, observed: new Uint16Array() });
    console.log(id);
    process.stdin.on("end", () => store.close()).resume();`;
  const child = spawn(process.execPath, [
    "--import=tsx",
    "--input-type=module",
    "-e",
    script,
    join(folder, "data"),
  ]);
  const id = Number(await once(child.stdout, "data"));
  expect(store.build(id).live).toBe(true);
  expect(() => store.beginBuild(job, "test")).toThrow(/Another monitor is recording/);

  child.kill("SIGKILL");
  await once(child, "exit");
  expect(store.build(id)).toMatchObject({ live: false, outcome: null, lastLayer: 1 });
  expect(store.beginBuild(job, "test")).toBe(id);
  expect(store.build(id).live).toBe(true);
});

test.each([
  ["another program's database", "CREATE TABLE notes (text)", /is not a bedtwin store/],
  [
    "a newer store",
    "PRAGMA application_id = 0x42454454; PRAGMA user_version = 99",
    /format 99.*Update bedtwin/,
  ],
])("refuses %s and leaves it as it was", (_, sql, message) => {
  const file = join(folder, "builds.db");
  new Database(file).exec(sql);
  const before = readFileSync(file);
  expect(() => new Store(folder)).toThrow(message);
  expect(readFileSync(file)).toEqual(before);
});

test("refuses a file that is no database, and a place that is no folder", () => {
  writeFileSync(join(folder, "builds.db"), "layer,area\n".repeat(100));
  expect(() => new Store(folder)).toThrow(/is not a bedtwin store/);
  expect(() => new Store(join(folder, "builds.db", "data"))).toThrow(/Cannot keep a store in .*--store/);
});

test("packed spans come back exactly", () => {
  fc.assert(
    fc.property(fc.uint16Array({ maxLength: 400 }), (numbers) => {
      const spans = numbers.slice(0, numbers.length & ~3);
      expect(unpackSpans(packSpans(spans))).toEqual(spans);
    }),
    { seed: 1 },
  );
});

test("spans are packed as the format is documented", () => {
  const planes = Uint16Array.of(10, 1, 20, 0xffff, 30, 2, 7, 0);
  expect(unpackSpans(deflateRawSync(planes))).toEqual(Uint16Array.of(10, 20, 30, 7, 11, 19, 32, 7));
});

test("a part's metrics are packed as the format is documented", () => {
  const two = [
    { id: 7, match: -0.1 },
    { id: 8, match: null },
  ];
  const { buffer } = Float64Array.of(7, -0.1, 8, NaN);
  expect(packParts(two)).toEqual(["id,match", Buffer.from(buffer)]);
  expect(unpackParts("id,match", buffer)).toEqual(two);
});
