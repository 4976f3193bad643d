import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { sumBy } from "@bedtwin/scene";
import { step as stepOf } from "../../packages/scene/test/geometry/writers.ts";
import { condaProgram } from "../../scripts/conda.ts";
import { knot } from "../knot.ts";
import { type BenchedFormat, checkAgreement } from "./format.ts";

const PEER = fileURLToPath(new URL("step.py", import.meta.url));
const [ALONG, AROUND] = [50, 4];

export const step: BenchedFormat = {
  name: "step",
  extension: "step",
  usual: `a STEP file of ${2 * ALONG * AROUND} flat faces`,
  write(times) {
    const { vertices, triangles } = knot(ALONG * times, AROUND);
    const faces = Array.from({ length: triangles.length / 3 }, (_, face) =>
      Array.from(triangles.subarray(3 * face, 3 * face + 3), (vertex) => [
        ...vertices.subarray(3 * vertex, 3 * vertex + 3),
      ]),
    );
    return stepOf({ knot: faces });
  },
  peer: "native Open CASCADE, which only reads and meshes",
  async peerMs(path, heightsMm, areasMm2) {
    const output = execFileSync(condaProgram("occt"), [PEER, path], { encoding: "utf8" });
    const [ms, volumeMm3] = output.trim().split("\n").at(-1)!.split(" ").map(Number);
    checkAgreement(
      sumBy(areasMm2, (area) => area * (heightsMm[1] - heightsMm[0])),
      volumeMm3,
      0.02,
    );
    return ms;
  },
};
