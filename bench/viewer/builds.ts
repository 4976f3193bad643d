import {
  Analyser,
  type FrameResult,
  type BuildJob,
  jpegCopies,
  loadJudge,
  type Store,
} from "@bedtwin/monitor";
import { planBuild, Rectifier } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";

/** That of the viewer's slabs, so that each still has outlines of its own. */
const JUDGED_EVERY = 16;

/** Stores `three-parts` in seconds and not minutes: every 16th layer is judged, and stands for those above it too. */
export async function storeThreeParts(store: Store): Promise<void> {
  const scenario = await loadScenario("three-parts");
  const plan = await planBuild(scenario);
  const { name, machine, grid, layerUm, layerCount } = plan;
  const recoatDirection = machine.recoater.direction;
  const parts = plan.parts.map((part) => ({ id: part.id, name: part.name }));
  const sizes = { grid, layerUm, layerCount, recoatDirection, calibration: machine.camera };
  const id = store.beginBuild({ build: "bench", name, machine: machine.name, parts, ...sizes }, "bench");
  const { segmenter, policy } = await loadJudge();
  const analyser = new Analyser(segmenter, { grid, recoatDirection, policy });
  const rectifier = new Rectifier(machine.camera, grid);
  const simulation = new Simulation(scenario, plan);
  const judged = new Map<string, [FrameResult, { reference?: Uint16Array }]>();
  for (let layer = 1; layer <= layerCount; layer++) {
    for (const phase of ["recoat", "exposure"] as const) {
      simulation[phase === "recoat" ? "recoat" : "expose"]();
      if (layer % JUDGED_EVERY === 1) {
        const moment = { layer, phase, attempt: 1 };
        const beds = simulation.photograph().map(({ image }) => rectifier.rectify(image));
        const reference = phase === "exposure" ? simulation.reference(layer) : undefined;
        judged.set(phase, [await analyser.analyse(moment, beds, reference), { reference }]);
        await store.pictures.add(id, moment, await jpegCopies({ beds }));
      }
      const [result, evidence] = judged.get(phase)!;
      store.addResult(id, { ...result, layer }, evidence);
    }
  }
  store.endBuild(id, "completed");
}

/** A live build that is fed with another's layers. */
export class LiveCopy {
  readonly id: number;
  layer = 0;
  readonly #from: { store: Store; id: number };
  readonly #store: Store;

  constructor(from: { store: Store; id: number }, store: Store, job: BuildJob) {
    this.#from = from;
    this.#store = store;
    this.id = store.beginBuild({ ...job, build: crypto.randomUUID() }, "bench");
  }

  /** Adds the next layer, with all that one of the other build's has. */
  async add(sourceLayer: number, hasPictures: boolean): Promise<void> {
    const { store, id } = this.#from;
    const layer = ++this.layer;
    for (const phase of ["recoat", "exposure"] as const) {
      const { cursor: _, recordedAt: __, ...stored } = store.result(id, { layer: sourceLayer, phase })!;
      const [reference, observed] = [store.mask(id, stored, "reference"), store.mask(id, stored, "observed")];
      const masks = store.defectMasks(id, stored);
      const defects = stored.defects.map((defect, at) => ({ ...defect, spans: masks[at] }));
      const result = { ...stored, layer, defects, observed };
      if (hasPictures) await this.#store.pictures.add(this.id, result, [store.pictures.nearest(id, stored)!]);
      this.#store.addResult(this.id, result, { reference });
    }
  }
}
