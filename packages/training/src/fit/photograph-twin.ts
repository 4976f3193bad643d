import {
  DEFAULT_DOSE,
  decodeFrame,
  encodeFrame,
  type GreyImage,
  gridOf,
  type Machine,
  measureSpans,
  NOTHING,
  type Plan,
} from "@bedtwin/scene";
import { Simulation } from "@bedtwin/synth-data";
import { occupiedCellsOf } from "./measure/occupied-cells.ts";
import type { BedLayout } from "./measure/layout.ts";
import type { FrameWithParts } from "./measure/look.ts";

const LAYER_UM = 40;

/**
 * What a machine's camera sends in a healthy build. If the real shot has a section, the first shot is of bare powder
 * and the rest are of layers that melt it. If not, there is a shot of bare powder on each background.
 */
export async function photographTwin(
  machine: Machine,
  { section, cover }: FrameWithParts,
  layout: BedLayout,
  layerCount: number,
  seed: number,
  backgrounds?: GreyImage[],
): Promise<FrameWithParts[]> {
  const grid = gridOf(machine);
  const metal = section?.metal ?? NOTHING;
  const box = section && measureSpans(metal, grid).box;
  const heightMm = (layerCount * LAYER_UM) / 1000;
  const plan: Plan = {
    name: machine.name,
    machine,
    backgrounds,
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
    {
      name: plan.name,
      seed,
      machine,
      layerUm: LAYER_UM,
      dose: DEFAULT_DOSE,
      parts: [],
      faults: [],
      actions: [],
    },
    plan,
  );
  const send = async (): Promise<GreyImage> =>
    decodeFrame(await encodeFrame(simulation.photograph()[0], machine.look.sensor));
  const bare = occupiedCellsOf(layout, new Float32Array(layout.cells.count));
  const shots: FrameWithParts[] = [];
  do {
    simulation.recoat();
    shots.push({ image: await send(), cover: bare });
  } while (!section && shots.length < (backgrounds?.length ?? 0));
  if (!section) return shots;
  for (let layer = 1; layer <= layerCount; layer++) {
    if (layer > 1) simulation.recoat();
    simulation.expose();
    shots.push({ image: await send(), cover, section });
  }
  return shots;
}
