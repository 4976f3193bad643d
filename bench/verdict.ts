import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type BuildJob,
  loadJudge,
  type Capture,
  openSession,
  readModelFile,
  Recorder,
  type Segmenter,
  Store,
} from "@bedtwin/monitor";
import { tuneHeapForFrames } from "@bedtwin/runtime";
import { encodeFrame, PHASES, planBuild } from "@bedtwin/scene";
import { loadScenario, Random, Simulation } from "@bedtwin/synth-data";
import { elapsedMs, median, medianMs, row, type Row } from "./row.ts";

/** Past the ten in which the bias is learned. */
const LAYERS = 16;
const ROUNDS = 3;

/** The paper cuts the bed into 28 by 28 patches, and gives each to its network at three scales, 224 pixels wide. */
const PATCHES = 784;
const PATCH_PX = 224;
const BATCHES = [1, 2, 4, 8, 16];

const PEERS = [
  { name: "verdict", model: "squeezenet", target: 30 },
  { name: "verdict-pruned-peer", model: "squeezenet-pruned", target: null },
];

interface Watched {
  timesMs: number[];
  stages: Record<string, number>;
}

interface Peer {
  batch: number;
  /** Times the patches of one frame. */
  passMs(): Promise<number>;
  release(): Promise<void>;
}

/**
 * We are timed from the camera's bytes until the disk has confirmed the frame and its verdict. The peer is timed on
 * its network alone. The sides take turns, so that both meet the same load.
 */
export async function benchVerdict(): Promise<Row[]> {
  const { job, looks } = await photographBuild();
  tuneHeapForFrames();
  await watch(job, looks.slice(0, 6));
  const peers: Peer[] = [];
  for (const { model } of PEERS) peers.push(await openPeer(model));
  const rounds: Watched[] = [];
  const peerTimesMs: number[][] = peers.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push(await watch(job, looks));
    for (const [at, peer] of peers.entries()) peerTimesMs[at].push(await peer.passMs());
  }
  for (const peer of peers) await peer.release();

  const byPhase = PHASES.map((phase) =>
    median(rounds.flatMap(({ timesMs }) => timesMs.filter((_, at) => looks[at].phase === phase))),
  );
  const phases = PHASES.map((phase, at) => `${phase} ${byPhase[at].toFixed(1)}`);
  const stages = Object.keys(rounds[0].stages).map(
    (stage) => `${stage} ${median(rounds.map((each) => each.stages[stage])).toFixed(1)}`,
  );
  const { widthPx, heightPx } = job.calibration;
  return PEERS.map(({ name, model, target }, at) =>
    row({
      name,
      peer: `the trained ${model} over ${PATCHES} patches`,
      target,
      oursMs: Math.max(...byPhase),
      peerMs: median(peerTimesMs[at]),
      detail:
        `one ${widthPx} by ${heightPx} frame, in the slower phase (${phases.join(", ")} ms); ` +
        `mean ms by stage: ${stages.join(", ")}; the peer at its best batch size, ${peers[at].batch}`,
    }),
  );
}

async function photographBuild(): Promise<{ job: BuildJob; looks: Capture[] }> {
  const scenario = await loadScenario("short-feed-gap");
  const plan = await planBuild(scenario);
  const { name, machine, grid, layerCount, parts } = plan;
  const simulation = new Simulation(scenario, plan);
  const looks: Capture[] = [];
  for (let layer = 1; layer <= LAYERS; layer++) {
    for (const phase of PHASES) {
      if (phase === "recoat") simulation.recoat();
      else simulation.expose();
      const picture = await encodeFrame(simulation.photograph()[0], machine.look.sensor);
      const pictures = [{ ...picture, lamp: 1, rectified: false }];
      looks.push({ layer, phase, attempt: 1, pictures, reference: simulation.reference(layer) });
    }
  }
  const job: BuildJob = {
    build: name,
    name,
    machine: machine.name,
    grid,
    layerUm: scenario.layerUm,
    layerCount,
    recoatDirection: machine.recoater.direction,
    calibration: machine.camera,
    parts: parts.map(({ id, name: partName }) => ({ id, name: partName })),
  };
  return { job, looks };
}

/** Through the recorder that `bedtwin monitor` uses, into a new store that keeps every frame and waits for the disk. */
async function watch(job: BuildJob, looks: Capture[]): Promise<Watched> {
  const judge = await loadJudge();
  let segmentMs = 0;
  const segment: Segmenter["segment"] = async (...inputs) => {
    const startMs = performance.now();
    const segmentation = await judge.segmenter.segment(...inputs);
    segmentMs += performance.now() - startMs;
    return segmentation;
  };
  const segmenter: Segmenter = Object.create(judge.segmenter, { segment: { value: segment } });
  const folder = await mkdtemp(join(tmpdir(), "bedtwin-bench-"));
  const store = new Store(folder);
  try {
    const recorder = new Recorder({ store, judge: { ...judge, segmenter }, job, source: "bench" });
    const timesMs: number[] = [];
    for (const look of looks) {
      const startMs = performance.now();
      const { judged, reason } = await recorder.record(look);
      timesMs.push(performance.now() - startMs);
      if (!judged)
        throw new Error(`Layer ${look.layer} was not judged, so its time means nothing: ${reason}`);
    }
    const { rectify, analyse, store: stored } = (await recorder.end()).timeMs;
    const totals = {
      rectify,
      segment: segmentMs,
      "measure and decide": analyse - segmentMs,
      "store and wait for the disk": stored,
    };
    return {
      timesMs,
      stages: Object.fromEntries(Object.entries(totals).map(([stage, ms]) => [stage, ms / looks.length])),
    };
  } finally {
    store.close();
    await rm(folder, { recursive: true });
  }
}

/** Cutting and scaling the patches is left out of the peer's time, and the pixels' values do not change it. */
async function openPeer(model: string): Promise<Peer> {
  const random = new Random(1, "peer");
  const session = await openSession(await readModelFile(model));
  const pixels = new Float32Array(Math.max(...BATCHES) * 3 * PATCH_PX ** 2).map(() => random.next());
  const pass = async (count: number, batch: number): Promise<void> => {
    const multiscale = {
      data: pixels.subarray(0, batch * 3 * PATCH_PX ** 2),
      dims: [batch, 3, PATCH_PX, PATCH_PX],
    };
    for (let done = 0; done < count; done += batch) await session.run({ multiscale });
  };
  const trials: number[] = [];
  for (const batch of BATCHES) trials.push(await medianMs(5, () => pass(Math.max(...BATCHES), batch)));
  const batch = BATCHES[trials.indexOf(Math.min(...trials))];
  return { batch, passMs: () => elapsedMs(() => pass(PATCHES, batch)), release: () => session.release() };
}
