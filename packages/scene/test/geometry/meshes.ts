import { readModel, sectionArea } from "@bedtwin/scene";
import { zipSync } from "fflate";
import loadManifold from "manifold-3d";
import { join } from "node:path";
import { scratchFolder } from "../scratch-folder.ts";

const wasm = await loadManifold();
wasm.setup();
export const { CrossSection, Manifold } = wasm;

/** Tests damage meshes as lists of triangles, each three points. */
export function trianglesOf(manifold) {
  const { vertProperties, triVerts } = manifold.getMesh();
  return Array.from({ length: triVerts.length / 3 }, (_, at) =>
    [...triVerts.subarray(3 * at, 3 * at + 3)].map((vertex) => [
      ...vertProperties.subarray(3 * vertex, 3 * vertex + 3),
    ]),
  );
}

export const box = (size, at = [0, 0, 0]) => trianglesOf(Manifold.cube(size).translate(at));
export const flip = (triangles) => triangles.map((triangle) => triangle.toReversed());

export function binaryStl(triangles, { header = "", count = triangles.length } = {}) {
  const bytes = Buffer.alloc(84 + 50 * triangles.length);
  bytes.write(header);
  bytes.writeUInt32LE(count, 80);
  triangles.forEach((triangle, at) =>
    triangle.flat().forEach((mm, k) => bytes.writeFloatLE(mm, 96 + 50 * at + 4 * k)),
  );
  return bytes;
}

export function asciiStl(triangles, write = String) {
  const facets = triangles.map((triangle) => {
    const vertices = triangle.map((point) => `vertex ${point.map(write).join(" ")}\n`);
    return `facet normal 0 0 0\nouter loop\n${vertices.join("")}endloop\nendfacet\n`;
  });
  return `solid part\n${facets.join("")}endsolid part\n`;
}

export function meshXml(triangles) {
  const vertices = triangles.flat().map(([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`);
  const faces = triangles.map((_, at) => `<triangle v1="${3 * at}" v2="${3 * at + 1}" v3="${3 * at + 2}"/>`);
  return `<mesh><vertices>${vertices.join("\n")}</vertices><triangles>${faces.join("\n")}</triangles></mesh>`;
}

export function modelXml(objects, items = '<item objectid="1"/>', attributes = "") {
  const schemas = "http://schemas.microsoft.com/3dmanufacturing";
  return `<?xml version="1.0" encoding="UTF-8"?>
<model xmlns="${schemas}/core/2015/02" xmlns:p="${schemas}/production/2015/06" xmlns:b="${schemas}/beamlattice/2017/02" ${attributes}>
<resources>${objects}</resources><build>${items}</build></model>`;
}

export function threeMf(model, otherParts = {}) {
  const parts = {
    "_rels/.rels": `<Relationships><Relationship Target="/3D/My%20Model.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>`,
    "3D/my model.model": model,
    ...otherParts,
  };
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)]))),
  );
}

export const read = (name, content) => readModel(join(scratchFolder({ [name]: content }), name));

/** To a hundredth of a square millimetre. */
export const areas = (solid, ...heights) =>
  heights.map((z) => Number(sectionArea(solid.section(z)).toFixed(2)));
