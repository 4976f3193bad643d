// What the NumPy and OpenCV peers are handed, and how their frames are checked.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type GreyImage,
  gridOf,
  imageToBed,
  type Machine,
  paintSpans,
  rawMmPerPx,
  toPx,
} from "@bedtwin/scene";
import type { Surface } from "@bedtwin/synth-data";
import { chamberMask } from "../../packages/synth-data/src/camera/chamber/chamber.ts";
import { beamOf, GREY, lightField } from "../../packages/synth-data/src/camera/lighting.ts";

const BLOCK_PX = 128;

/** The maps of light, lens and chamber, which neither side makes anew for each frame. */
export function writeMachine(folder: string, machine: Machine): void {
  const { camera, look, recoater } = machine;
  const grid = gridOf(machine);
  const light = Float32Array.from(lightField(machine, look.light.lamps), (value) => value / GREY);
  const lens = new Float32Array(2 * light.length);
  const toBed = imageToBed(camera);
  const place = new Float64Array(2);
  for (let at = 0; at < light.length; at++) {
    toBed((at % camera.widthPx) + 0.5, Math.floor(at / camera.widthPx) + 0.5, place);
    lens[2 * at] = place[0] * grid.width - 0.5;
    lens[2 * at + 1] = place[1] * grid.height - 0.5;
  }
  const chamber = paintSpans(chamberMask(machine), new Uint8Array(light.length), camera.widthPx, 1);
  writeArrays(folder, "", { light, lens, chamber });
  const scene = {
    grid,
    camera,
    look,
    beam: beamOf(look.light.lamps),
    grainPx: look.powder.grainMm / rawMmPerPx(machine),
    strokeAlongRows: recoater.direction.endsWith("x"),
  };
  writeFileSync(join(folder, "scene.json"), JSON.stringify(scene));
}

export function writeSurface(folder: string, name: string, surface: Surface): void {
  const { grid, material, soot, heightUm } = surface;
  const onBed = surface.specks
    .map(({ at, diameterUm }) => ({ px: toPx(grid, at).map(Math.floor), diameterUm }))
    .filter(({ px: [x, y] }) => x >= 0 && y >= 0 && x < grid.width && y < grid.height);
  const specks = Int32Array.from(onBed, ({ px: [x, y] }) => y * grid.width + x);
  const speckShares = Float32Array.from(onBed, ({ diameterUm }) =>
    Math.min(1, 2 * (diameterUm / (1000 * grid.mmPerPx)) ** 2),
  );
  writeArrays(folder, `${name}-`, { material, soot, heightUm, specks, speckShares });
}

export function writeArrays(
  folder: string,
  prefix: string,
  arrays: Record<string, NodeJS.ArrayBufferView>,
): void {
  for (const [name, values] of Object.entries(arrays))
    writeFileSync(join(folder, `${prefix}${name}.bin`), values);
}

/** The two draw different random numbers, so they are compared by the brightness of large blocks. */
export function checkAlike(ours: GreyImage, peers: GreyImage): void {
  const [a, b] = [ours, peers].map(({ width, height, data }) => {
    const columns = Math.ceil(width / BLOCK_PX);
    const sums = new Float64Array(columns * Math.ceil(height / BLOCK_PX));
    data.forEach((grey, at) => {
      sums[Math.floor(at / width / BLOCK_PX) * columns + Math.floor((at % width) / BLOCK_PX)] += grey;
    });
    return sums;
  });
  const difference = a.reduce((sum, value, at) => sum + Math.abs(value / b[at] - 1), 0) / a.length;
  if (!(difference < 0.025)) {
    throw new Error(
      `The two frames differ by ${(100 * difference).toFixed(1)}%, so their times cannot be compared`,
    );
  }
}
