import { fitLighting, loadSegmenter, openSession, removeLighting } from "@bedtwin/monitor";
import { planBuild, Rectifier } from "@bedtwin/scene";
import { loadScenario, Random, Simulation } from "@bedtwin/synth-data";
import { xceptionUNet } from "../packages/lab/src/train/networks/xception-unet.ts";
import { exportModel, firstWeights } from "../packages/lab/src/train/weights.ts";
import { medianMs, row, type Row } from "./row.ts";

/** The frame's 750 pixels, rounded up to a size that the peer can halve four times. */
const PADDED_PX = 752;

/** We are timed from grey pixels to spans. The peer is timed on its network alone, with the same session settings. */
export async function benchSegment(): Promise<Row[]> {
  const scenario = await loadScenario("three-parts");
  const plan = await planBuild(scenario);
  const simulation = new Simulation(scenario, plan);
  simulation.recoat();
  simulation.expose();
  const frame = new Rectifier(plan.machine.camera, plan.grid).rectify(simulation.photograph()[0].image);

  const segmenter = await loadSegmenter();
  const oursMs = await medianMs(61, () => segmenter.segment(frame, "exposure"));

  const weights = firstWeights(xceptionUNet, new Random(1, "peer"));
  const peer = await openSession(exportModel({ name: "xception-unet", weights }));
  const image = { data: new Float32Array(PADDED_PX ** 2), dims: [1, 1, PADDED_PX, PADDED_PX] };
  removeLighting(frame, fitLighting(frame), image.data, PADDED_PX);
  const peerMs = await medianMs(11, () => peer.run({ image }));
  await peer.release();

  return [
    row({
      name: "segment",
      peer: "Xception U-Net (untrained) on onnxruntime-node",
      target: 10,
      oursMs,
      peerMs,
      detail: `one ${frame.width} by ${frame.height} frame; only our time includes the work before and after the network`,
    }),
  ];
}
