import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { Classroom, DrillResults, resultsCsv } from "../src/index.ts";
import { smallDrill, SOUND } from "./small-drill.ts";

test("a class is bounded, a silent attempt gives up its seat, and a finished one is kept with its debrief", async () => {
  const results = new DrillResults(scratchFolder());
  const limits = { seats: 1, silenceMs: 30_000 };
  const classroom = new Classroom(results, limits);
  onTestFinished(() => classroom.close());
  const drill = await smallDrill({ cases: [SOUND] });

  await expect(classroom.start(drill, " \t", false)).rejects.toThrow(/Give a name/);
  const silent = await classroom.start(drill, "Zoë  B", false);
  await expect(classroom.start(drill, "Another", false)).rejects.toThrow(/seats are taken/);
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  classroom.hear(silent.id);
  vi.advanceTimersByTime(limits.silenceMs);
  vi.useRealTimers();
  await expect(classroom.move(silent.id, { action: "next" })).rejects.toThrow(/has ended/);

  const { id } = await classroom.start(drill, "zoe\u0308 b", false);
  await expect(classroom.move(id, { action: "exclude-part", part: 9 })).rejects.toThrow(/no part 9/);
  expect(results.find(id)).toBeUndefined();
  const { ending } = await classroom.move(id, { action: "abort" });

  const [left, failed] = results.list("ZOË B");
  expect(left).toMatchObject({ trainee: "Zoë B", verdict: "left", score: null });
  expect(failed).toMatchObject({ trainee: "Zoë B", verdict: "failed", actedLayer: 21, partsSaved: -3 });
  expect(failed.seed).not.toBe(left.seed);
  expect(results.find(id).debrief.deductions).toEqual(ending.debrief.deductions);
  expect(results.find(id).debrief.best.film.map(({ layer }) => layer)).toEqual([20, 39]);
});

test("names stay text in the CSV, and losses stay numbers", () => {
  const names = ["=1+1", "+49", "-x", "@SUM(A1)", 'O"Neil, Sam', "李"];
  const csv = resultsCsv(names.map((trainee) => ({ trainee, help: true, hoursSaved: -1.5, score: null })));
  const rows = parse(csv, { columns: true, bom: true });
  expect(rows.map(({ trainee }) => trainee)).toEqual([
    "'=1+1",
    "'+49",
    "'-x",
    "'@SUM(A1)",
    'O"Neil, Sam',
    "李",
  ]);
  expect(rows[0]).toMatchObject({ help: "on", hoursSaved: "-1.5", score: "" });
});
