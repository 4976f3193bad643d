import { expect, test } from "vitest";
import { Solids } from "../src/page/stack/solids.ts";

const square = (side) => [[[0, 0, 0, side, side, side, side, 0]]];

test("merged slabs fill the same layers with fewer meshes, and leave gaps and faults as they are", () => {
  const solids = new Solids({ width: 100, height: 100, mmPerPx: 1 });
  for (let layer = 1; layer <= 8; layer++) {
    const shapes = {
      ...(layer !== 3 && { matching: square(10 + layer) }),
      ...(layer > 6 && { missing: square(layer) }),
    };
    solids.stack({ firstLayer: layer, lastLayer: layer, shapes, covers: [] });
  }
  const drawn = (material, mergedLayers) => {
    solids.show(0, 8, [material === "matching" ? "missing" : "matching"], mergedLayers);
    return solids.children.map(({ position, scale }) => `${position.z + 1}-${position.z + scale.z}`).sort();
  };
  expect(drawn("matching", 3)).toEqual(["1-2", "4-5", "6-8"]);
  expect(drawn("missing", 3)).toEqual(["7-7", "8-8"]);
  expect(drawn("matching", 0)).toEqual(["1-1", "2-2", "4-4", "5-5", "6-6", "7-7", "8-8"]);
});
