// Users keep their stores. Each folder in test/stores was made by the version that began its format, and never changes.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Store } from "@bedtwin/monitor";
import { startViewer } from "@bedtwin/viewer";
import { parse } from "csv-parse/sync";
import Database from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { contentsOf } from "../../../scripts/store-fixture/contents.ts";
import { get } from "../../viewer/test/fixture.ts";
import { desk } from "./launch.ts";

const STORES = "test/stores";

test("today's format has its store; scripts/store-fixture/write.ts makes one", () => {
  const database = new Database(join(desk().store().folder, "builds.db"));
  const [{ user_version: format }] = database.pragma("user_version");
  database.close();
  expect(readdirSync(STORES)).toContain(String(format));
});

describe.each(readdirSync(STORES).filter(Number))("a store of format %s", (format) => {
  const made = JSON.parse(readFileSync(join(STORES, format, "contents.json"), "utf8"));

  function copy() {
    const place = desk();
    const store = join(place.folder, "bedtwin-data");
    cpSync(join(STORES, format), store, { recursive: true });
    return { ...place, store };
  }

  test("gives the library all that it gave then", () => {
    expect(made.builds.map(({ job }) => job.name)).toEqual(["watched", "simulated"]);
    expect(contentsOf(copy().store)).toMatchObject(made);
  });

  test("is searched by builds, and reported on", async () => {
    const { launch, folder } = copy();
    const json = async (line) => JSON.parse((await launch(...line.split(" "), "--json").done).stdout);
    expect((await json("builds --kind debris")).builds).toMatchObject([
      { id: 2, outcome: "completed", lastLayer: 4 },
      { id: 1, outcome: "completed", lastLayer: 3 },
    ]);
    expect(await json("report simulated")).toMatchObject({
      parts: [{ id: 1 }, { id: 2, verdict: "reject" }],
    });
    expect(await json("report watched --csv")).toMatchObject({ layers: 4, unjudgedLayers: 1 });
    expect(readFileSync(join(folder, "build-2.html"), "utf8")).toContain("data:image/jpeg");
    const [row] = parse(readFileSync(join(folder, "build-2.csv")), { columns: true, bom: true });
    expect(Number(row.areaMm2)).toBeCloseTo(made.builds[0].results[1].result.parts[0].areaMm2, 1);
  });

  test("takes reviews, after any that it had", () => {
    const store = Store.existing(copy().store);
    onTestFinished(() => store.close());
    const before = made.builds[1].reviews ?? [];
    store.reviews.add(1, "Reviewer 3", { type: "join", parts: [1, 2], name: "Both", note: "" });
    expect(store.reviews.all(1)).toMatchObject([...before, { reviewer: "Reviewer 3", name: "Both" }]);
  });

  test("is shown by the viewer", async () => {
    const viewer = await startViewer({ store: copy().store, port: 0 });
    onTestFinished(() => viewer.close());
    expect((await get(viewer, "builds")).builds).toMatchObject([{ id: 2 }, { id: 1 }]);
    for (const { id, lastLayer } of made.builds) {
      expect(await get(viewer, `builds/${id}`)).toMatchObject({
        state: "completed",
        spots: [{ kind: "debris" }],
      });
      expect((await get(viewer, `builds/${id}/layers/2?phase=recoat`)).frame).toMatchObject({
        action: "recoat",
        findings: [{ kind: "debris" }],
        photo: { layer: 2, width: 96 },
      });
      expect(await get(viewer, `builds/${id}/slabs`)).toHaveLength(lastLayer);
      expect(await get(viewer, `builds/${id}/trend?part=1`)).toHaveLength(3);
    }
    expect((await get(viewer, "builds/1/truth")).events).toMatchObject([{ kind: "debris" }]);
    const [{ result }] = made.attempts;
    expect(await get(viewer, `drills/results/${result.id}`)).toMatchObject({
      result,
      debrief: { kind: "watch" },
    });
  });
});
