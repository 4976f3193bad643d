import { loadSegmenter } from "@bedtwin/monitor";
import { NOTHING, planBuild, Rectifier, toSpans } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { expect, test } from "vitest";
import { scoreFindings } from "../src/real/score-findings.ts";

test("a streak that only crosses a labelled defect is a false finding, and does not find it", async () => {
  const scenario = await loadScenario({
    parts: [{ shape: "box", sizeMm: [10, 10, 1], at: [30, 30] }],
    faults: [{ kind: "streak", layer: 1, atMm: 125, widthMm: 2, heightUm: 80 }],
  });
  const plan = await planBuild(scenario);
  const simulation = new Simulation(scenario, plan);
  simulation.recoat();
  const { grid, machine } = plan;
  const bed = new Rectifier(machine.camera, grid).rectify(simulation.photograph()[0].image);
  const score = async (kind, isInside) => {
    const mask = bed.data.map((_, at) => +isInside(at % grid.width, Math.floor(at / grid.width)));
    const frame = { name: "1", bed, defects: [{ kind, spans: toSpans(mask, grid.width) }], ignored: NOTHING };
    const view = { phase: "recoat", grid, recoatDirection: "x", showsChamber: false };
    return scoreFindings([{ ...view, frames: [frame] }], await loadSegmenter());
  };

  const box = (x, y) => Math.abs(x - 375) < 40 && Math.abs(y - 375) < 60;
  expect(await score("anomaly", box)).toMatchObject({ falseFindings: 1, found: 0 });
  const line = (_, y) => Math.abs(y - 375) < 3;
  expect(await score("streak", line)).toMatchObject({ falseFindings: 0, found: 1, named: 1 });
});
