// Stores that would take days to record, written in seconds.
import { join } from "node:path";
import {
  type FrameResult,
  type BuildJob,
  jpegCopies,
  type PartMetrics,
  type FramePicture,
  Store,
} from "@bedtwin/monitor";
import { type Frame, type Plan, planBuild, Rectifier, shiftSpans } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { StoreDatabase } from "../../packages/monitor/src/store/connection.ts";
import { packSpans } from "../../packages/monitor/src/store/packing.ts";
import { squareMachine } from "../machine.ts";

/** A plate, with the frame of its first layer. */
export interface Plate {
  job: BuildJob;
  plan: Plan;
  frame: Frame;
  scenario: object;
}

export const SHARP_EYED = squareMachine({ bedMm: 250, gridPx: 2500, cameraPx: [5472, 3648] });

const INCIDENT_EVERY = 30;
/** The parts lean to and fro, so that no two neighbouring slabs are alike. */
const [LEANS, LEAN_LAYERS] = [8, 64];

export function plateScenario(parts: number, machine: object | string = "eos-m290"): object {
  const across = Math.ceil(Math.sqrt(parts));
  const pitchMm = 220 / across;
  const pin = (_: unknown, at: number): object => ({
    name: `Injector nozzle ${at + 1}`,
    shape: "cylinder",
    diameterMm: 0.6 * pitchMm,
    heightMm: 1,
    at: [at % across, Math.floor(at / across)].map((place) => 15 + (place + 0.5) * pitchMm),
  });
  return { name: `${parts} nozzles`, machine, layerUm: 10, parts: Array.from({ length: parts }, pin) };
}

export async function plateOf(parts: number, profile?: object): Promise<Plate> {
  const scenario = await loadScenario(plateScenario(parts, profile));
  const plan = await planBuild(scenario);
  const simulation = new Simulation(scenario, plan);
  simulation.recoat();
  simulation.expose();
  const { name, machine, grid, layerUm, layerCount } = plan;
  const sizes = { grid, layerUm, layerCount, recoatDirection: machine.recoater.direction };
  const named = plan.parts.map(({ id, name: partName }) => ({ id, name: partName }));
  const job = { build: "", name, machine: machine.name, calibration: machine.camera, parts: named, ...sizes };
  return { job, plan, scenario, frame: simulation.photograph()[0] };
}

/** A finished build with a lump every few layers. Every layer has the same picture, as it came if `isRaw`. */
export async function storeBuild(store: Store, plate: Plate, layers: number, isRaw = false): Promise<number> {
  const { job, plan, frame, scenario } = plate;
  const id = store.beginBuild({ ...job, build: crypto.randomUUID(), layerCount: layers }, "bench");
  for (let layer = 1; layer <= layers; layer++) {
    store.addResult(id, {
      ...clean(layer),
      phase: "recoat",
      ...(layer % INCIDENT_EVERY === 0 && lump(job, layer)),
    });
    store.addResult(id, { ...clean(layer), parts: job.parts.map((part) => metricsOf(part.id, layer)) });
  }
  const pictures: FramePicture[] = isRaw
    ? [{ ...frame.image, lamp: 1, format: "grey", rectified: false }]
    : await jpegCopies({ beds: [new Rectifier(job.calibration, job.grid).rectify(frame.image)] });
  await store.pictures.add(id, { layer: 0, phase: "exposure", attempt: 1 }, pictures);
  store.setExtra(id, { scenario, truth: [], score: { layers: { layers } } });
  store.endBuild(id, "completed");

  const sql = new StoreDatabase(join(store.folder, "builds.db"), false);
  sql.write(() => {
    for (let lean = 0; lean < LEANS; lean++) {
      const mask = packSpans(shiftSpans(plan.reference(1), job.grid, Math.abs(lean - LEANS / 2), 0));
      const query = `INSERT INTO masks SELECT results.id, value, 0, ? FROM results, json_each('["reference", "observed"]')
        WHERE build_id = ? AND phase = 'exposure' AND layer / ${LEAN_LAYERS} % ${LEANS} = ?`;
      sql.run(query, mask, id, lean);
    }
    sql.run(
      `INSERT INTO pictures SELECT NULL, build_id, setup_id, results.layer, results.phase, 1, lamp, format, rectified,
         width, height, file, bytes, kept_at FROM pictures JOIN results USING (build_id) WHERE build_id = ?`,
      id,
    );
  });
  sql.close();
  return id;
}

/** Fills a store up with builds that have their job, scenario and incidents, and one result to carry those. */
export function storeMany(store: Store, { job, scenario }: Plate, total: number): void {
  const incidents = Array.from({ length: 20 }, (_, at) => lump(job, (at + 1) * INCIDENT_EVERY).incidents[0]);
  for (let made = store.builds().length + 1; made <= total; made++) {
    const id = store.beginBuild({ ...job, build: crypto.randomUUID(), name: `Lot ${made}` }, "bench");
    store.addResult(id, { ...clean(job.layerCount), incidents });
    store.setExtra(id, { scenario, truth: [] });
    store.endBuild(id, "completed");
  }
}

function clean(layer: number): FrameResult {
  const verdict = {
    judged: true,
    action: "continue",
    reason: "Nothing found.",
    suggestion: "",
    confirm: false,
  } as const;
  const nothing = { incidents: [], notify: [], defects: [], parts: [], observed: new Uint16Array() };
  return { layer, phase: "exposure", attempt: 1, ...verdict, ...nothing };
}

function lump(
  { grid, parts }: BuildJob,
  layer: number,
): Pick<FrameResult, "action" | "reason" | "defects" | "incidents" | "notify"> {
  const id = layer / INCIDENT_EVERY;
  const [x, y] = [37, 91].map((step) => 20 + ((id * step) % 210));
  const [column, row, sidePx] = [x, grid.height * grid.mmPerPx - y - 3, 3].map((mm) =>
    Math.round(mm / grid.mmPerPx),
  );
  const spans = Uint16Array.from(
    Array.from({ length: sidePx }, (_, at) => [row + at, column, column + sidePx, 1]).flat(),
  );
  const box: [[number, number], [number, number]] = [
    [x, y],
    [x + 3, y + 3],
  ];
  const found = { kind: "debris" as const, box, parts: [1 + (id % parts.length)] };
  const notice = {
    id,
    action: "alarm",
    reason: "A lump lies on the bed.",
    suggestion: "Look at it.",
  } as const;
  return {
    action: "alarm",
    reason: notice.reason,
    defects: [{ ...found, outline: [box], sizeMm: 3, areaMm2: 9, confidence: 0.9, spans }],
    incidents: [{ ...found, ...notice, firstLayer: layer, lastLayer: layer, peakAreaMm2: 9 }],
    notify: [notice],
  };
}

function metricsOf(id: number, layer: number): PartMetrics {
  const error = 0.02 * Math.sin(id + layer / 900) + 0.005 * Math.sin(id * layer);
  return {
    id,
    areaMm2: 61 * (1.01 + error),
    referenceAreaMm2: 61,
    centroidDistanceMm: 0.1 + 2 * error,
    match: 0.96 + error,
    outlineDeviationMm: 0.3 + error,
    correctedAreaMm2: 61 * (1 + error),
  };
}
