import { readModel, sectionArea } from "@bedtwin/scene";
import loadManifold from "manifold-3d";
import { join } from "node:path";
import { scratchFolder } from "../scratch-folder.ts";
import { trianglesOf } from "./writers.ts";

export * from "./writers.ts";

const wasm = await loadManifold();
wasm.setup();
export const { CrossSection, Manifold } = wasm;

export const box = (size, at = [0, 0, 0]) => trianglesOf(Manifold.cube(size).translate(at));
export const flip = (triangles) => triangles.map((triangle) => triangle.toReversed());

export const read = (name, content) => readModel(join(scratchFolder({ [name]: content }), name));

/** To a hundredth of a square millimetre. */
export const areas = (solid, ...heights) =>
  heights.map((z) => Number(sectionArea(solid.section(z)).toFixed(2)));
