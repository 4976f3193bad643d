import { MACHINES } from "@bedtwin/scene";
import { expect, onTestFinished, test, vi } from "vitest";
import { resolveBuild, searchBuilds } from "../src/index.ts";
import { periodOf } from "../src/store/period.ts";
import { frameFolder } from "./frame-folder.ts";

function filledStore() {
  const { store } = frameFolder();
  onTestFinished(() => void vi.useRealTimers());
  const parts = [
    { id: 1, name: "Düse" },
    { id: 12, name: "lid" },
  ];
  for (const [at, name] of ["Träger 100%", "o'ring; --", "Träger 100%", "2"].entries()) {
    vi.setSystemTime(new Date(2026, 2, 13 + at, 23, 30));
    const job = {
      build: `${at}`,
      name,
      parts: parts.slice(at % 2),
      calibration: MACHINES["eos-m290"].camera,
    };
    const incidents = at < 2 ? [{ id: 1, kind: "streak", parts: at === 0 ? [1] : [12] }] : [];
    const verdict = { judged: true, action: "alarm", reason: "", defects: [], parts: [], observed: [] };
    const result = { layer: 1, phase: "recoat", attempt: 1, ...verdict };
    store.addResult(store.beginBuild(job, "test"), { ...result, incidents });
  }
  return store;
}

test.each([
  [{}, [4, 3, 2, 1]],
  [{ job: "TRÄGER" }, [3, 1]],
  [{ job: "%" }, [3, 1]],
  [{ job: "_" }, []],
  [{ job: "'ring; --" }, [2]],
  [{ date: "2026-03-14" }, [2]],
  [{ since: "14.3.2026", until: "15 March 2026" }, [3, 2]],
  [{ since: "yesterday" }, [4, 3]],
  [{ part: "1" }, [3, 1]],
  [{ part: "düse" }, [3, 1]],
  [{ kind: "Streak" }, [2, 1]],
  [{ kind: "streak", part: "lid" }, [2]],
  [{ kind: "debris" }, []],
])("searches for %j", (query, ids) => {
  expect(searchBuilds(filledStore(), query).map(({ id }) => id)).toEqual(ids);
});

test("a build is an id, the newest of a job, or the latest", () => {
  const store = filledStore();
  expect(["2", "träger 100%", "latest"].map((typed) => resolveBuild(store, typed).id)).toEqual([2, 3, 4]);
  expect(() => resolveBuild(store, "Träger")).toThrow('There is no build "Träger"');
  expect(() => searchBuilds(store, { kind: "stripe" })).toThrow("Give one of super-elevation, streak");
});

test.each([
  ["2026", [2026, 0], [2027, 0]],
  ["2026/12", [2026, 11], [2027, 0]],
  ["Jan 2026", [2026, 0], [2026, 1]],
  ["20260314", [2026, 2, 14], [2026, 2, 15]],
  ["March 14, 2026", [2026, 2, 14], [2026, 2, 15]],
  ["2026-3-14 16:59", [2026, 2, 14, 16, 59], [2026, 2, 14, 17]],
  ["2d", [2026, 0, 18, 12], [2026, 0, 19, 12]],
])("reads %s in local time", (typed, from, to) => {
  expect(periodOf(typed, new Date(2026, 0, 20, 12))).toEqual({
    fromMs: +new Date(...from),
    toMs: +new Date(...to),
  });
});

test("obeys a time zone, and refuses dates that are unclear or do not exist", () => {
  for (const typed of ["2026-03-14T16:30:05.123Z", "2026-03-14T18:30:05+02:00", "2026-03-14 11:30:05 -0500"])
    expect(periodOf(typed).fromMs).toBe(Date.UTC(2026, 2, 14, 16, 30, 5));
  for (const typed of [
    "03/04/2026",
    "2026-02-30",
    "2026-13",
    "Smarch 2026",
    "2026 16:30",
    "2026-03-14 1:00+99:99",
    "",
  ])
    expect(() => periodOf(typed), typed).toThrow("is not a clear date");
});
