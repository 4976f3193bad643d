import { fitLighting, loadSegmenter, openSession, readModelFile, removeLighting } from "@bedtwin/monitor";
import { planBuild, Rectifier } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { interleavedMs, medianMs, row, type Row } from "./row.ts";

const PEER = "xception-unet";

/** The frame's 750 pixels, rounded up to a size that the peer can halve four times. */
const PADDED_PX = 752;

/** Both are timed as `--model` runs them, from grey pixels to spans. A second row times the peer's network alone. */
export async function benchSegment(): Promise<Row[]> {
  const scenario = await loadScenario("three-parts");
  const plan = await planBuild(scenario);
  const simulation = new Simulation(scenario, plan);
  simulation.recoat();
  simulation.expose();
  const frame = new Rectifier(plan.machine.camera, plan.grid).rectify(simulation.photograph()[0].image);

  const [ours, peer] = await Promise.all([loadSegmenter(), loadSegmenter(PEER)]);
  const network = await openSession(await readModelFile(PEER));
  const image = { data: new Float32Array(PADDED_PX ** 2), dims: [1, 1, PADDED_PX, PADDED_PX] };
  removeLighting(frame, fitLighting(frame), image.data, PADDED_PX);
  const [oursMs, peerMs, networkMs] = await interleavedMs(
    9,
    () => medianMs(15, () => ours.segment(frame, "exposure")),
    () => medianMs(3, () => peer.segment(frame, "exposure")),
    () => medianMs(3, () => network.run({ image })),
  );
  await network.release();

  const detail = `one ${frame.width} by ${frame.height} frame`;
  return [
    row({ name: "segment", peer: `the trained ${PEER}`, target: 20, oursMs, peerMs, detail }),
    row({
      name: "segment-bare-peer",
      peer: "its network alone",
      target: null,
      oursMs,
      peerMs: networkMs,
      detail,
    }),
  ];
}
