import { toBed } from "../mechanics/part-coordinates.ts";
import type { DistortedPart } from "./distorted-part.ts";

const VTK_HEXAHEDRON = 12;
/** VTK goes round each face, where the mesh counts in binary. */
const CORNERS = [0, 1, 3, 2, 4, 5, 7, 6];

/**
 * A part's voxels as a VTK unstructured grid (`.vtu`), at their distorted places on the bed. Each point has its
 * `displacement` in mm, and each cell its `solidFraction`.
 */
export function* distortedVtu({ isolated, distortion }: DistortedPart): Generator<string> {
  const { mesh, metal, voxelMm, displacementMm } = distortion;
  const elements = [...metal.keys()].filter((element) => metal[element] > 0);
  const pointOf = new Int32Array(mesh.nodeCount).fill(-1);
  const [points, moves]: number[][] = [[], []];
  const cells = elements.flatMap((element) =>
    CORNERS.map((corner) => {
      const node = mesh.nodeOf(element, corner);
      if (pointOf[node] < 0) {
        const [x, y, z] = [0, 1, 2].map((axis) => voxelMm * mesh.positions[3 * node + axis]);
        const [dx, dy, dz] = displacementMm.subarray(3 * node, 3 * node + 3);
        moves.push(...toBed({ ...isolated, originMm: [0, 0] }, [dx, dy]), dz);
        pointOf[node] = points.push(...toBed(isolated, [x + dx, y + dy]), z + dz) / 3 - 1;
      }
      return pointOf[node];
    }),
  );
  yield '<?xml version="1.0"?>\n<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt32">\n';
  yield `<UnstructuredGrid>\n<Piece NumberOfPoints="${points.length / 3}" NumberOfCells="${elements.length}">\n`;
  yield `<Points>\n${dataArray("points", new Float32Array(points), 3)}</Points>\n<Cells>\n`;
  yield dataArray("connectivity", new Int32Array(cells));
  yield dataArray(
    "offsets",
    new Int32Array(elements.length).map((_, at) => 8 * (at + 1)),
  );
  yield dataArray("types", new Uint8Array(elements.length).fill(VTK_HEXAHEDRON));
  yield `</Cells>\n<PointData Vectors="displacement">\n${dataArray("displacement", new Float32Array(moves), 3)}</PointData>\n`;
  yield `<CellData>\n${dataArray(
    "solidFraction",
    Float32Array.from(elements, (element) => metal[element]),
  )}</CellData>\n`;
  yield "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
}

/** In base64, after its length in bytes. */
function dataArray(name: string, values: Float32Array | Int32Array | Uint8Array, components = 1): string {
  const type = values instanceof Float32Array ? "Float32" : values instanceof Int32Array ? "Int32" : "UInt8";
  const bytes = Buffer.concat(
    [Uint32Array.of(values.byteLength), values].map(({ buffer }) => Buffer.from(buffer)),
  );
  const shape = components > 1 ? ` NumberOfComponents="${components}"` : "";
  return `<DataArray type="${type}" Name="${name}"${shape} format="binary">${bytes.toString("base64")}</DataArray>\n`;
}
