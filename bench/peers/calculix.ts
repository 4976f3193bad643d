// The same inherent-strain build in CalculiX: the same voxels, layers and cut, with its own elements and solver.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Alloy } from "@bedtwin/scene";
import type { VoxelMesh } from "../../packages/synth-data/src/mechanics/solver/mesh.ts";
import { strainOf } from "../../packages/synth-data/src/mechanics/strain.ts";
import { Structure } from "../../packages/synth-data/src/mechanics/structure.ts";
import type { Voxels } from "../../packages/synth-data/src/mechanics/voxels.ts";

/** CalculiX's steps are nonlinear once elements come and go. With this share of the strain they are as good as linear. */
const SCALE = 0.01;
const CORNERS = [0, 1, 3, 2, 4, 5, 7, 6];

/** How each node moves in the cut, in mm, on one thread. The part must have no supports. */
export function cutInCalculix(voxels: Voxels, alloy: Alloy, cutToMm: number): Float64Array {
  const structure = new Structure(voxels, alloy.poisson);
  const folder = mkdtempSync(join(tmpdir(), "bedtwin-ccx-"));
  try {
    writeFileSync(
      join(folder, "build.inp"),
      `${[...inputDeck(structure, voxels, alloy, cutToMm)].join("\n")}\n`,
    );
    const env = { ...process.env, OMP_NUM_THREADS: "1" };
    const { error, stdout } = spawnSync("ccx", ["build"], {
      cwd: folder,
      env,
      encoding: "utf8",
      maxBuffer: 1e8,
    });
    if (error) throw new Error("CalculiX did not start; install Debian's calculix-ccx", { cause: error });
    if (stdout.includes("*ERROR"))
      throw new Error(`CalculiX failed: ${stdout.slice(stdout.indexOf("*ERROR"))}`);
    const [before, after] = readFileSync(join(folder, "build.dat"), "utf8")
      .split(/displacements.*\n/)
      .slice(1)
      .map((table) =>
        table
          .trim()
          .split(/\s+/)
          .map(Number)
          .filter((_, at) => at % 4 > 0),
      );
    return Float64Array.from(after, (mm, at) => (mm - before[at]) / SCALE);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function* inputDeck(
  { mesh, metal, joinedAt }: Structure,
  { voxelMm }: Voxels,
  alloy: Alloy,
  cutToMm: number,
): Generator<string> {
  const layerCount = mesh.size[2];
  const [nodes, elements] = [mesh.nodeCount, mesh.elementCount].map((count) => [...Array(count).keys()]);
  yield "*NODE, NSET=NODES";
  for (const node of nodes)
    yield [node + 1, ...[0, 1, 2].map((axis) => voxelMm * mesh.positions[3 * node + axis])].join(",");
  yield "*ELEMENT, TYPE=C3D8I, ELSET=ELEMENTS";
  for (const element of elements)
    yield [element + 1, ...CORNERS.map((corner) => mesh.nodeOf(element, corner) + 1)].join(",");
  for (let layer = 1; layer <= layerCount; layer++) {
    yield `*ELSET, ELSET=LAYER${layer}`;
    for (const element of elements) if (joinedAt[element] === layer) yield String(element + 1);
  }
  for (const [index, share] of [...new Set(metal)].entries()) {
    yield `*ELSET, ELSET=SHARE${index}`;
    for (const element of elements) if (metal[element] === share) yield String(element + 1);
    yield `*MATERIAL, NAME=SHARE${index}\n*ELASTIC\n${(1000 * alloy.youngGPa * share).toFixed(3)},${alloy.poisson}`;
    yield `*SOLID SECTION, ELSET=SHARE${index}, MATERIAL=SHARE${index}`;
  }
  const strain = (-strainOf(alloy, voxelMm) * SCALE).toExponential(8);
  yield "*INITIAL CONDITIONS, TYPE=PLASTIC STRAIN\n1,1,0,0,0,0,0,0";
  yield* heldNodes(mesh, 0);
  for (let layer = 1; layer <= layerCount; layer++) {
    yield "*STEP, NLGEOM\n*STATIC";
    yield layer === 1
      ? "*MODEL CHANGE, TYPE=ELEMENT, REMOVE"
      : `*MODEL CHANGE, TYPE=ELEMENT, ADD=STRAIN FREE\nLAYER${layer}`;
    for (let later = 2; layer === 1 && later <= layerCount; later++) yield `LAYER${later}`;
    // In one step, the new layer would be born already shrunk.
    yield "*END STEP\n*STEP, NLGEOM\n*STATIC\n*INITIAL STRAIN INCREASE";
    for (const element of elements.filter((each) => joinedAt[each] === layer)) {
      for (let point = 1; point <= 8; point++) yield `${element + 1},${point},${strain},${strain},0,0,0,0`;
    }
    yield `${layer === layerCount ? "*NODE PRINT, NSET=NODES\nU\n" : ""}*END STEP`;
  }
  yield "*STEP, NLGEOM\n*STATIC";
  yield* heldNodes(mesh, Math.round(cutToMm / voxelMm), ", OP=NEW");
  yield "*NODE PRINT, NSET=NODES\nU\n*END STEP";
}

function* heldNodes({ firstNode, positions }: VoxelMesh, fromX: number, option = ""): Generator<string> {
  yield `*BOUNDARY${option}`;
  for (let node = 0; node < firstNode[1]; node++) if (positions[3 * node] >= fromX) yield `${node + 1},1,3`;
}
