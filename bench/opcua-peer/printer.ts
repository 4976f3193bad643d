// The real printer in a process of its own, with the simulator taken out: every step shows one frame that was made before.
import { spansToBytes } from "@bedtwin/protocol";
import { tuneHeapForFrames, serveParent } from "@bedtwin/runtime";
import { type Frame, type Moment, planBuild } from "@bedtwin/scene";
import { type ChamberProcess, startPrinter } from "@bedtwin/sim-printer";
import { loadScenario, Simulation } from "@bedtwin/synth-data";

const api = {
  /** Builds `healthy` with these changes. */
  async start(changes: object): Promise<Pick<Frame, "image"> & { address: string; reference: Uint8Array }> {
    const scenario = await loadScenario({ ...(await loadScenario("healthy")), ...changes });
    const simulation = new Simulation(scenario, await planBuild(scenario));
    simulation.recoat();
    const [[{ image }], reference] = [simulation.photograph(), simulation.reference(1)];
    const surface: Moment = { layer: 0, phase: "exposure", attempt: 1 };
    const still: ChamberProcess = {
      plan: { ...simulation.plan, layerCount: 1e6 },
      settings: simulation.settings,
      excluded: simulation.excluded,
      surface,
      outcome: undefined,
      layersBuilt: 0,
      isRecoatScripted: false,
      reference: () => reference,
      recoat: () => void Object.assign(surface, { layer: surface.layer + 1, phase: "recoat" }),
      expose: () => void Object.assign(surface, { phase: "exposure" }),
      act() {},
      followScript: () => [],
      photograph: () => [{ ...surface, lamp: 1, image }],
    };
    const { address } = await startPrinter(still);
    return { address, image, reference: spansToBytes(reference) };
  },
};

export type StillPrinter = typeof api;

tuneHeapForFrames();
serveParent(api);
