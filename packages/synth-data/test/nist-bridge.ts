// The bridge of NIST's AM-Bench 2018-01 (Phan et al. 2019, doi:10.1007/s40192-019-00149-0).

const LEGS_MM = [0.5, 2.5, 5];
const windows: [number, number][] = [];
for (let count = 0, x = 5; count < 12; x += 2 + LEGS_MM[count++ % 3]) {
  windows.push([x, 0], [x, 5], [x + 2, 7], [x + 2, 0]);
}

export const RIDGES_X_MM = Array.from({ length: 11 }, (_, ridge) => 7 * ridge + 0.5);
const ridges = RIDGES_X_MM.toReversed().flatMap((x): [number, number][] => [
  [x + 0.5, 12],
  [x + 0.5, 12.5],
  [x - 0.5, 12.5],
  [x - 0.5, 12],
]);

export const BRIDGE = {
  name: "bridge",
  shape: "profile",
  pointsMm: [[0, 0], ...windows, [75, 0], [75, 12], ...ridges],
  depthMm: 5,
  supports: "none",
};

/** The legs are cut from the plate up to here. */
export const CUT_TO_MM = 56;

/** How far each ridge rose. */
export const MEASURED_MM = {
  IN625: [1.276, 0.997, 0.754, 0.551, 0.387, 0.25, 0.146, 0.065, 0.012, 0, 0.003],
  "15-5 PH": [1.168, 0.914, 0.695, 0.516, 0.358, 0.231, 0.133, 0.076, 0.008, 0.002, -0.001],
};
