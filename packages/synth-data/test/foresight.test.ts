import { expect, test, vi } from "vitest";
import { Camera, LookaheadSimulation } from "../src/index.ts";
import { start } from "./builds.ts";

const FAULTS = [
  { kind: "streak", fromLayer: 2, atMm: 60, widthMm: 1 },
  { kind: "frozen-frame", layers: [4, 5] },
];
const ACTIONS = [
  { action: "recoat", layer: 2 },
  { action: "set-dose", dose: 0.7, layer: 6, phase: "exposure" },
];

/** Steps as a printer does. Returns each moment's pixels, and the steps whose frames were drawn only once due. */
function print(simulation, interventions) {
  const drawing = vi.spyOn(Camera.prototype, "photograph");
  const pixels = [];
  const late = [];
  for (let step = 1; simulation.layersBuilt < 12; step++) {
    const again = interventions[step]?.(simulation) === "recoat";
    simulation.followScript();
    if (again || simulation.surface.phase === "exposure" || simulation.isRecoatScripted) simulation.recoat();
    else simulation.expose();
    drawing.mockClear();
    pixels.push(simulation.photograph().map(({ image }) => Buffer.from(image.data).toString("base64")));
    if (drawing.mock.calls.length > 0) late.push(step);
    simulation.foresee?.();
  }
  drawing.mockRestore();
  return { pixels, late, truth: simulation.truth() };
}

test.each([
  ["nobody intervenes", {}],
  ["a layer is spread again", { 7: () => "recoat" }],
  ["the exposure time changes", { 6: (build) => build.act({ action: "set-exposure", exposure: 1.5 }) }],
  [
    "a fault is injected",
    { 6: (build) => void build.inject({ kind: "debris", at: [60, 20], sizeMm: 4 }, 1) },
  ],
])("frames drawn ahead are those of a plain simulation when %s", async (_, interventions) => {
  const plain = await start({ faults: FAULTS, actions: ACTIONS });
  const foresighted = print(new LookaheadSimulation(plain.scenario, plain.plan), interventions);
  const expected = print(plain, interventions);
  expect(foresighted.pixels).toEqual(expected.pixels);
  expect(foresighted.truth).toEqual(expected.truth);
  // The scout has caught up again well before the end.
  expect(expected.late.at(-1)).toBeGreaterThan(24);
  expect(foresighted.late.at(-1)).toBeLessThan(20);
});
