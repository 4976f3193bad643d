import { meshSolid, repairMesh, sectionArea } from "@bedtwin/scene";
import loadManifold from "manifold-3d";
import { knot } from "./knot.ts";
import { elapsedMs, interleavedMs, medianMs, type Row, row } from "./row.ts";

const LAYERS = 1000;
const RUNS = 7;

/** Each side starts from the same arrays, checks the mesh's topology, and gives the exact area of every layer. */
export async function benchSlice(): Promise<Row[]> {
  const mesh = knot(1200, 96);
  const [min, max] = meshSolid(mesh).boundsMm;
  const heights = Array.from(
    { length: LAYERS },
    (_, at) => min[2] + ((at + 0.5) * (max[2] - min[2])) / LAYERS,
  );

  const ours = (): number[] => {
    const repaired = repairMesh(mesh);
    const solid = meshSolid(repaired.mesh, repaired.rims);
    return heights.map((z) => sectionArea(solid.section(z)));
  };

  const wasm = await loadManifold();
  wasm.setup();
  const vertProperties = Float32Array.from(mesh.vertices);
  const peer = (): number[] => {
    const solid = new wasm.Manifold(new wasm.Mesh({ numProp: 3, vertProperties, triVerts: mesh.triangles }));
    const areas = heights.map((z) => {
      const section = solid.slice(z);
      const area = section.area();
      section.delete();
      return area;
    });
    solid.delete();
    return areas;
  };

  const expected = peer();
  if (!ours().every((area, at) => Math.abs(area / expected[at] - 1) < 1e-3)) {
    throw new Error("The two slicers disagree, so their times cannot be compared");
  }
  const repairMs = await medianMs(RUNS, () => repairMesh(mesh));
  const [oursMs, peerMs] = await interleavedMs(
    RUNS,
    () => elapsedMs(ours),
    () => elapsedMs(peer),
  );
  return [
    row({
      name: "slice",
      peer: "manifold-3d",
      target: 10,
      oursMs,
      peerMs,
      detail: `${mesh.triangles.length / 3} triangles into ${LAYERS} exact areas, set-up included; ${repairMs.toFixed(0)} ms of ours checks the mesh`,
    }),
  ];
}
