import { gridOf, type Machine, measureSpans, type Plan } from "@bedtwin/scene";
import { Simulation } from "@bedtwin/synth-data";
import type { Shot } from "./measure/look.ts";
import type { Section } from "./measure/metal.ts";

const LAYER_UM = 40;

/** What a machine's camera sends in a healthy build: after exposure if there is a section to melt, else after recoat. */
export function photographTwin(
  machine: Machine,
  section: Section | undefined,
  layerCount: number,
  seed: number,
): Shot[] {
  const grid = gridOf(machine);
  const metal = section?.metal ?? new Uint16Array();
  const box = section && measureSpans(metal, grid).box;
  const heightMm = (layerCount * LAYER_UM) / 1000;
  const plan: Plan = {
    name: machine.name,
    machine,
    grid,
    layerUm: LAYER_UM,
    layerCount,
    parts: box
      ? [
          {
            id: 1,
            name: "parts",
            boundsMm: [
              [...box[0], 0],
              [...box[1], heightMm],
            ],
            energy: 1,
          },
        ]
      : [],
    notes: [],
    reference: () => metal,
  };
  const simulation = new Simulation(
    { name: plan.name, seed, machine, layerUm: LAYER_UM, dose: 1.5, parts: [], faults: [], actions: [] },
    plan,
  );
  return Array.from({ length: layerCount }, () => {
    simulation.recoat();
    if (section) simulation.expose();
    const [{ image }] = simulation.photograph();
    if (!section) simulation.expose();
    return { image, section };
  });
}
