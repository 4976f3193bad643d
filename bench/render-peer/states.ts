// The beds that the dataset's peer is handed, and the check of what it makes of them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MACHINES, paintSpans, readGreyImage } from "@bedtwin/scene";
import { buildUpTo, CLASSES, loadRecipe, maskPixels, remakeSample, type Sample } from "@bedtwin/synth-data";
import { PixelArrayPool } from "../../packages/synth-data/src/bed/pixel-array-pool.ts";
import { seedOfBuild } from "../../packages/synth-data/src/dataset/builds/build.ts";
import { randomBuild } from "../../packages/synth-data/src/dataset/builds/random-build.ts";
import { takeSample } from "../../packages/synth-data/src/dataset/take-sample.ts";
import { checkAlike, writeArrays, writeMachine, writeSurface } from "./scene.ts";

/** The steps that the peer has too: it has one machine's light and lens, and draws no clutter. */
export const RECIPE = { machines: ["eos-m290"], views: ["raw"], clutter: false, cameraFaults: 0 };

/** The peer goes round both phases of a layer of so many builds. */
const PEER_BUILDS = 32;

/** Saves beds of our own dataset with their objects on the grid, and gives the samples that we make of the first few. */
export async function writeStates(folder: string): Promise<Sample[]> {
  const [raw, onGrid] = [await loadRecipe(RECIPE), await loadRecipe({ ...RECIPE, views: ["rectified"] })];
  const states: unknown[] = [];
  const expected: Sample[] = [];
  writeMachine(folder, MACHINES["eos-m290"]);
  for (let number = 0; number < PEER_BUILDS; number++) {
    const seed = seedOfBuild(1, number);
    const build = await randomBuild(onGrid, seed, new PixelArrayPool());
    const [layer] = build.starts();
    const { simulation } = build.simulationOf(layer)!;
    buildUpTo(simulation, 1);
    for (const step of ["recoat", "expose"] as const) {
      simulation[step]();
      const sample = await takeSample(simulation, build, seed, layer);
      const { masks, width, height } = sample;
      const [objects, reference] = [masks.instances, masks.reference].map((spans) =>
        paintSpans(spans, new Uint8Array(width * height), width),
      );
      writeSurface(folder, String(states.length), simulation.surface);
      writeArrays(folder, `${states.length}-`, { objects, reference });
      states.push(
        sample.objects.map(({ class: name, part, box: [x, y, across, down] }) => [
          CLASSES.indexOf(name),
          part,
          [x, y, x + across - 1, y + down - 1],
        ]),
      );
      if (number < 4) expected.push(await remakeSample(raw, sample));
    }
  }
  writeFileSync(join(folder, "states.json"), JSON.stringify(states));
  return expected;
}

export async function checkPeer(out: string, expected: Sample[]): Promise<void> {
  for (const [number, sample] of expected.entries()) {
    checkAlike(sample.image, await readGreyImage(join(out, "images", `${number}.png`)));
    const { data } = await readGreyImage(join(out, "instances", `${number}.png`));
    const ours = maskPixels(sample, "instances");
    const differing = ours.filter((id, at) => id !== data[at]).length;
    if (differing > 0.02 * ours.filter(Boolean).length)
      throw new Error(`The peer's labels of ${sample.name} differ from ours`);
  }
}
