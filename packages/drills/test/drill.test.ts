import { expect, test } from "vitest";
import { savingOf } from "../../validation/src/cost.ts";
import { scoreOfDeductions } from "../src/attempt.ts";
import { DrillPlate } from "../src/drill-plate.ts";
import { findExampleCase } from "../src/example-case.ts";
import { readDrill } from "../src/index.ts";
import { Quiz } from "../src/quiz.ts";
import { OperatorScreen } from "../src/operator-screen.ts";
import { findBestActions } from "../src/watch/best-actions.ts";
import { deductionsOf } from "../src/watch/deductions.ts";
import { WatchedBuild } from "../src/watch/watched-build.ts";
import { Watch } from "../src/watch/watch.ts";
import { LIFTS, NICKS, smallDrill, SOUND } from "./small-drill.ts";

const SEED = 987_654_321;

/** One case of a drill, its best run, and a way to try any other. */
async function attemptAt(drill) {
  const plate = await DrillPlate.create(drill);
  const scenario = plate.scenarioFor(drill.cases[0].faults, SEED);
  const { alone, best } = await findBestActions(plate, scenario);
  const play = async (...actions) => {
    const build = await WatchedBuild.begin(plate, scenario, () => {});
    await build.repeat(actions);
    const outcome = build.finish();
    return { ...outcome, ...scoreOfDeductions(deductionsOf(outcome, best)) };
  };
  return { alone, best, play };
}

/** All that a trainee who never acts is sent before the debrief. */
async function sitThrough(drill, help = false) {
  const watch = new Watch(drill, await DrillPlate.create(drill), SEED, help);
  const { turn, ...opening } = await watch.open();
  const turns = [turn];
  await expect(watch.debrief()).rejects.toThrow(/once the attempt has ended/);
  while (!turns.at(-1).isOver) turns.push(await watch.move({ action: "next" }));
  return { watch, opening, turns };
}

test.each([
  ["far-edge", "raise-dose", 6],
  ["line-in-the-powder", "replace-blade", 6],
  ["every-recoat", "recoat", 6],
  ["save-the-plate", "exclude-part", 5],
  ["against-the-plan", "exclude-part", 5],
  ["rough-stroke", "abort", 0],
  ["routine-watch", undefined, 6],
  ["fading-picture", undefined, 6],
])("in %s the best action is %s, and only without one does idling pass", async (name, action, goodParts) => {
  const { alone, best } = await attemptAt(await readDrill(name));
  expect([best.actions[0]?.action, best.cost.goodParts]).toEqual([action, goodParts]);
  expect(scoreOfDeductions(deductionsOf(alone, best)).passed).toBe(action === undefined);
});

test("no single order, in any layer, does better than the best action", async () => {
  const { best, play } = await attemptAt(await smallDrill({ cases: [LIFTS] }));
  const [{ layer: shown }] = best.actions;
  const orders = [
    ...["recoat", "raise-dose", "replace-blade", "abort"].map((action) => ({ action })),
    ...[1, 2].map((part) => ({ action: "exclude-part", part })),
  ];
  for (const layer of [shown, shown + 2, shown + 7]) {
    for (const order of orders) {
      const { parts, hours } = savingOf((await play({ ...order, layer })).cost, best.cost);
      expect(parts < 0 || (parts === 0 && hours <= 0), `${order.action} in ${layer}`).toBe(true);
    }
  }
});

test("a prompt answer scores in full; a late one, a guess and a wrong part do not", async () => {
  const { best, play } = await attemptAt(await smallDrill({ cases: [LIFTS] }));
  const [expected] = best.actions;
  expect(
    await play({ action: "pause", layer: expected.layer }, { ...expected, layer: expected.layer + 2 }),
  ).toMatchObject({ score: 100 });
  expect((await play({ ...expected, layer: expected.layer + 7 })).deductions).toContainEqual({
    points: 6,
    why: "Took 7 layers to exclude part 1.",
  });
  expect(await play({ ...expected, layer: 21 })).toMatchObject({ score: 60, passed: false });
  expect(await play({ ...expected, part: 2 })).toMatchObject({ score: 0 });
});

test("a deduction says what the trainee did", async () => {
  const starved = { faults: [{ kind: "short-feed", dose: 0.4 }] };
  const { best, play } = await attemptAt(await smallDrill({ cases: [starved] }));
  const [{ action, layer }] = best.actions;
  const said = async (given) => (await play(given)).deductions.map(({ why }) => why).join(" ");
  expect(action).toBe("raise-dose");
  expect(await said({ action: "recoat", layer: layer + 6 })).toContain("Took 6 layers to recoat.");
  expect(await said({ action, layer: 21 })).toContain(
    "Chose to raise the dose in layer 21, before the fault began",
  );
  expect(await said({ action: "abort", layer: 21 })).toContain(
    "Aborted in layer 21, when the best action was to raise",
  );
});

test("on a plate of one part, excluding it is as good as an abort, and a guess is called early", async () => {
  const parts = [{ shape: "box", sizeMm: [40, 30, 4.2], at: [40, 40] }];
  const drifts = { faults: [{ kind: "drift", part: 1, mmPerLayer: 0.3 }] };
  const { best, play } = await attemptAt(await smallDrill({ parts, cases: [drifts] }));
  const [{ action, layer }] = best.actions;
  expect(action).toBe("abort");
  expect(await play({ action: "exclude-part", part: 1, layer })).toMatchObject({ score: 100 });
  expect((await play({ action, layer: 21 })).deductions[0].why).toMatch(
    /^Chose to abort in layer 21, before/,
  );
});

test("a streak leaves three layers in which to replace the blade", async () => {
  const { best, play } = await attemptAt(await smallDrill({ cases: [NICKS] }));
  const [expected] = best.actions;
  expect(await play({ ...expected, layer: expected.layer + 2 })).toMatchObject({ score: 100 });
  expect(await play({ ...expected, layer: expected.layer + 3 })).toMatchObject({ passed: false });
});

test("in a sound build every order costs points, and stopping fails", async () => {
  const { play } = await attemptAt(await smallDrill({ cases: [SOUND] }));
  const scores = [];
  for (const action of ["pause", "recoat", "raise-dose", "replace-blade", "exclude-part", "abort"])
    scores.push((await play({ action, part: 1, layer: 30 })).score);
  expect(scores).toEqual([95, 95, 85, 65, 60, 0]);
});

test("seeds vary the onset, the part and the place", async () => {
  const drill = await smallDrill({ cases: [{ faults: [{ kind: "warp" }, { kind: "streak" }] }] });
  const plate = await DrillPlate.create(drill);
  const drawn = Array.from(
    { length: 20 },
    (_, seed) => plate.scenarioFor(drill.cases[0].faults, seed).faults,
  );
  const distinct = (pick) => new Set(drawn.map(pick)).size;
  expect(distinct(([warp]) => warp.fromLayer)).toBeGreaterThan(3);
  expect(distinct(([warp]) => warp.part)).toBe(3);
  expect(distinct(([, streak]) => streak.atMm)).toBeGreaterThan(10);
});

test("until a fault is on the bed, a faulty attempt is byte for byte a sound one; then only its pictures differ", async () => {
  const sound = await sitThrough(await smallDrill({ cases: [{ ...SOUND, lesson: "All was well." }] }));
  const faulty = await sitThrough(
    await smallDrill({ cases: [{ ...NICKS, lesson: "The blade was nicked." }] }),
  );
  const { firstSign, lesson, yours, best } = await faulty.watch.debrief();
  const before = ({ turns }) => turns.filter(({ step }) => step < firstSign.layer);
  const textOf = ({ opening, turns }) =>
    JSON.stringify([opening, turns], (key, value) => (key === "url" ? "" : value));

  expect(before(faulty).length).toBeGreaterThan(1);
  expect(before(faulty)).toEqual(before(sound));
  expect(faulty.turns).not.toEqual(sound.turns);
  expect(textOf(faulty)).toBe(textOf(sound));
  expect(textOf(faulty)).not.toContain(String(SEED));

  expect([firstSign.sign, lesson]).toEqual(["streak", "The blade was nicked."]);
  expect([yours, best].map(({ film }) => film.at(-1).defects.length)).toEqual([1, 0]);
  expect(best.saving.parts).toBe(1);
});

test("with help on, the real monitor names the fault", async () => {
  const { turns } = await sitThrough(await smallDrill({ layers: [21, 30], cases: [NICKS] }), true);
  const said = turns.flatMap(({ frames }) => frames).flatMap(({ help }) => help.notify);
  expect(said.map(({ reason }) => reason).join()).toMatch(/streak/i);
});

test("a quiz tells nothing of an answer until the last is given", async () => {
  const drill = await smallDrill({ questions: 5, cases: [LIFTS, NICKS, SOUND] });
  const quiz = new Quiz(drill, await DrillPlate.create(drill), SEED, false);
  const { turn, choices } = await quiz.open();
  const turns = [turn];
  await expect(quiz.move({ action: "answer", sign: "debris" })).rejects.toThrow(/Answer with one of/);
  await expect(quiz.debrief()).rejects.toThrow(/once the attempt has ended/);
  while (!turns.at(-1).isOver) turns.push(await quiz.move({ action: "answer", sign: "streak" }));
  const { questions, score } = await quiz.debrief();

  expect(choices).toEqual(["super-elevation", "streak", "nothing"]);
  expect(JSON.stringify(turns)).not.toMatch(/"(layer|kind|defects|super-elevation|streak|nothing)"/);
  for (const { still, answer } of questions)
    expect(still.defects.map(({ kind }) => kind)).toEqual(answer === "nothing" ? [] : [answer]);
  expect(score).toBe(20 * questions.filter(({ answer }) => answer === "streak").length);
});

test("the layer of a question, which its plan betrays, does not depend on its answer", async () => {
  const drill = await smallDrill({ questions: 1, cases: [LIFTS, NICKS, SOUND] });
  const plate = await DrillPlate.create(drill);
  const screen = new OperatorScreen(plate.plan);
  const layers = drill.cases.map(
    (each) => findExampleCase(plate, screen, each, SEED).simulation.surface.layer,
  );
  expect(new Set(layers).size).toBe(1);
});
