import { planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { datasetCommand } from "./dataset-command.ts";
import { medianMs, type Row, row } from "./row.ts";

export async function benchDatasetHeight(): Promise<Row[]> {
  const layer = 3000;
  const scenario = { parts: [{ shape: "cylinder", diameterMm: 30, topDiameterMm: 20, heightMm: 121 }] };
  const { ms: oursMs } = await datasetCommand({
    scenario,
    recipe: { layers: [layer, layer] },
    count: 1,
    workers: 1,
  });
  const loaded = await loadScenario(scenario);
  const simulation = new Simulation(loaded, await planBuild(loaded));
  const layerMs = await medianMs(100, () => {
    simulation.recoat();
    simulation.photograph();
    simulation.expose();
    simulation.photograph();
  });
  const detail = `the command for one sample of layer ${layer} of a scenario; the peer's time is that of a usual layer, ${layer} times`;
  return [
    row({
      name: "dataset-layer-3000",
      peer: "drawing every layer",
      target: 1,
      oursMs,
      peerMs: layer * layerMs,
      detail,
    }),
  ];
}

export async function benchDatasetMemory(): Promise<Row[]> {
  const peakMb = async (count: number): Promise<number> =>
    (
      await datasetCommand({
        recipe: { framePx: 64 },
        count,
        workers: 2,
        format: "coco,webdataset",
        watch: true,
      })
    ).peakMb;
  const [few, many] = [await peakMb(1000), await peakMb(10_000)];
  const detail = `peak resident memory of all processes, with 64² frames: ${few.toFixed(0)} MB for 1,000 samples, ${many.toFixed(0)} MB for 10,000`;
  return [
    { name: "dataset-memory", peer: "itself with 1,000 samples", ratio: few / many, target: 0.9, detail },
  ];
}
