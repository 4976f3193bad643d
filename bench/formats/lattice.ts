import { sumBy } from "@bedtwin/scene";
import loadManifold from "manifold-3d";
import { latticeXml, modelXml, threeMf } from "../../packages/scene/test/geometry/writers.ts";
import { elapsedMs } from "../row.ts";
import { type BenchedFormat, checkAgreement } from "./format.ts";

const [CELLS, CELL_MM, RADIUS_MM] = [4, 4, 0.4];
/** The peer's beams have so many sides. Ours have more. */
const SIDES = 16;

/** The middle and one corner of a cell, for each beam of a body-centred lattice. A larger one is wider and deeper. */
function beamsOf(times: number): number[][][] {
  const [columns, rows] = times === 1 ? [CELLS, CELLS] : [(CELLS * times) / 2, 2 * CELLS];
  return Array.from({ length: 8 * columns * rows * CELLS }, (_, beam) => {
    const cell = beam >> 3;
    const place = [cell % columns, Math.floor(cell / columns) % rows, Math.floor(cell / columns / rows)];
    return [
      place.map((at) => CELL_MM * (at + 0.5)),
      place.map((at, axis) => CELL_MM * (at + ((beam >> axis) & 1))),
    ];
  });
}

export const lattice: BenchedFormat = {
  name: "lattice",
  extension: "3mf",
  usual: `a 3MF lattice of ${beamsOf(1).length} beams`,
  write(times) {
    const beams = beamsOf(times);
    const ends = beams.map((_, at) => `v1="${2 * at}" v2="${2 * at + 1}"`);
    const mesh = latticeXml(beams.flat(), ends, `radius="${RADIUS_MM}" minlength="0.01" cap="butt"`);
    return threeMf(modelXml(`<object id="1">${mesh}</object>`, undefined, 'requiredextensions="b"'));
  },
  peer: "manifold-3d, which is handed the beams",
  async peerMs(_path, heightsMm, areasMm2) {
    const wasm = await loadManifold();
    wasm.setup();
    return elapsedMs(() => {
      const beam = wasm.Manifold.cylinder((Math.sqrt(3) * CELL_MM) / 2, RADIUS_MM, RADIUS_MM, SIDES);
      const solid = wasm.Manifold.union(
        beamsOf(1).map(([from, to]) => {
          const [x, y, z] = to.map((mm, axis) => mm - from[axis]);
          const [tilt, turn] = [Math.atan2(Math.hypot(x, y), z), Math.atan2(y, x)].map(
            (angle) => (180 * angle) / Math.PI,
          );
          return beam.rotate(0, tilt, turn).translate(from[0], from[1], from[2]);
        }),
      );
      checkAgreement(
        sumBy(areasMm2, (area) => area),
        sumBy(heightsMm, (zMm) => solid.slice(zMm).area()),
        0.04,
      );
    });
  },
};
