import { gridOf, MACHINES, machineSchema, toSpans } from "@bedtwin/scene";
import { Camera, Material } from "../src/index.ts";

export const EOS = MACHINES["eos-m290"];

/** A small machine whose frame is its bed, under even light. */
export function overhead(look = {}, px = 150) {
  return machineSchema.parse({
    ...EOS,
    bedMm: [px / 3, px / 3, 10],
    gridPx: px,
    camera: {
      widthPx: px,
      heightPx: px,
      corners: [
        [0, 0],
        [px, 0],
        [px, px],
        [0, px],
      ],
    },
    look: { light: { lamps: [{ falloff: 0 }], vignette: 0 }, ...look },
  });
}

/** Each box is [left, top, right, bottom] in pixels, with what lies there. */
export function surfaceOf(machine, boxes = [], moment = {}) {
  const grid = gridOf(machine);
  const pixels = grid.width * grid.height;
  const [material, soot, touched] = [0, 1, 2].map(() => new Uint8Array(pixels));
  const heightUm = new Float32Array(pixels);
  for (const { box, ...top } of boxes) {
    for (const at of indices(box, grid.width)) {
      material[at] = top.material ?? Material.powder;
      soot[at] = top.soot ?? 0;
      heightUm[at] = top.heightUm?.(at % grid.width) ?? 0;
      touched[at] = 1;
    }
  }
  const disturbed = toSpans(touched, grid.width);
  return {
    grid,
    layer: 5,
    phase: "exposure",
    attempt: 1,
    layerUm: 40,
    heightUm,
    material,
    soot,
    specks: [],
    disturbed,
    ...moment,
  };
}

export function indices([left, top, right, bottom], width) {
  const columns = right - left;
  return Array.from(
    { length: columns * (bottom - top) },
    (_, at) => (top + Math.floor(at / columns)) * width + left + (at % columns),
  );
}

export const shoot = (machine, surface, seed = 1) => new Camera(machine, seed).photograph(surface)[0].image;
export const greys = (image, box) => indices(box, image.width).map((at) => image.data[at]);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const same = (a, b) => Buffer.compare(a.data, b.data) === 0;

function covariance(a, b) {
  const [meanA, meanB] = [mean(a), mean(b)];
  return mean(a.map((value, at) => (value - meanA) * (b[at] - meanB)));
}
export const spread = (values) => Math.sqrt(covariance(values, values));
export const correlation = (a, b) => covariance(a, b) / spread(a) / spread(b);
