import { planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { expect, test } from "vitest";
import { costOf, savingOf } from "../src/cost.ts";

/** Two 30 mm squares, of 100 and 40 layers. Each takes 9 s a layer to melt. */
async function build(actions = []) {
  const scenario = await loadScenario({
    layerUm: 100,
    parts: [
      { id: 1, shape: "box", sizeMm: [30, 30, 10], at: [60, 60] },
      { id: 2, shape: "box", sizeMm: [30, 30, 4], at: [160, 160] },
    ],
    actions,
  });
  const simulation = new Simulation(scenario, await planBuild(scenario));
  while (!simulation.outcome) {
    simulation.recoat();
    simulation.expose();
  }
  return costOf(simulation);
}

const PLANNED_HOURS = (100 * (9 + 1) + 140 * 9) / 3600;

test("a sound build costs its strokes, its melting and its doses, and needs no remake", async () => {
  const { goodParts, spent, remake } = await build();
  expect(goodParts).toBe(2);
  expect(spent.hours).toBeCloseTo(PLANNED_HOURS, 3);
  // Twice 250 × 250 × 10 mm of IN625, whose 8.44 g/cm³ pack to 60%.
  expect(spent.powderKg).toBeCloseTo(6.33, 2);
  expect(remake).toEqual({ hours: 0, powderKg: 0 });
});

test("an abort keeps the parts that are finished, and the others must be made again", async () => {
  const saving = savingOf(await build([{ layer: 81, action: "abort" }]), await build());
  expect(saving.parts).toBe(-1);
  expect(saving.hours).toBeCloseTo((20 * 19) / 3600 - PLANNED_HOURS / 2, 3);
  expect(saving.powderKg).toBeLessThan(-1);
});

test("an excluded part takes no more laser time; recoats and blades take theirs", async () => {
  const { goodParts, spent } = await build([
    { layer: 5, action: "recoat" },
    { layer: 9, action: "replace-blade" },
    { layer: 51, action: "exclude-part", part: 1 },
  ]);
  expect(goodParts).toBe(1);
  expect(spent.hours).toBeCloseTo(PLANNED_HOURS + (9 - 50 * 9) / 3600 + 0.5, 3);
});
