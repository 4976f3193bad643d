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

  for (const blank of [" \t", "\u200B", "\u200D", "\u3164", "\u2800"])
    await expect(classroom.start(drill, blank, false)).rejects.toThrow(/Give a name/);
  const silent = await classroom.start(drill, "Zoë  B", false);
  await expect(classroom.start(drill, "Another", false)).rejects.toThrow(/seats are taken/);
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  classroom.keepAlive(silent.id);
  vi.advanceTimersByTime(limits.silenceMs);
  vi.useRealTimers();
  await expect(classroom.move(silent.id, { action: "next" })).rejects.toThrow(/has ended/);

  const { id } = await classroom.start(drill, "zoe\u0308 \u200Bb", false);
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

test("an input counts once for its turn, and every reply can be had again", async () => {
  const results = new DrillResults(scratchFolder());
  const classroom = new Classroom(results);
  onTestFinished(() => classroom.close());
  const drill = await smallDrill({ cases: [SOUND] });
  const [start, again] = await Promise.all([1, 2].map(() => classroom.start(drill, "A", false, "own")));
  expect(again).toEqual(start);

  const raise = { action: "raise-dose" };
  const replies = await Promise.all(
    [raise, raise, { action: "next" }].map((input) => classroom.move("own", input, 1)),
  );
  expect(replies).toEqual([replies[0], replies[0], replies[0]]);
  await expect(classroom.move("own", raise, 3)).rejects.toThrow(/has not been shown/);
  expect(await classroom.update("own", 1)).toEqual({ turns: [replies[0]] });

  const { ending } = await classroom.move("own", { action: "abort" }, 2);
  expect((await classroom.move("own", { action: "abort" }, 2)).ending).toEqual(ending);
  expect(ending.debrief.yours.deeds.map(({ action }) => action)).toEqual(["raise-dose", "abort"]);
  await classroom.leave("own");
  expect((await classroom.update("own", 0)).ending.result).toEqual(ending.result);
  await expect(classroom.start(drill, "A", false, "own")).rejects.toThrow(/has ended/);

  const abandoned = classroom.start(drill, "B", false, "unseen").catch(() => {});
  await Promise.all([classroom.leave("unseen"), abandoned]);
  expect(results.list()).toEqual([ending.result]);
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
