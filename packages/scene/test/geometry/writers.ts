// Writes small geometry files, for the tests and the fuzzer.
import { zipSync } from "fflate";
import type { Manifold } from "manifold-3d";

/** Three points. Meshes are kept as lists of these, which are easy to damage. */
export type Triangle = number[][];
export interface Polyline {
  direction: number;
  /** x and y in turn. */
  points: number[];
}
/** A height and what is drawn there, both in hundredths of a millimetre. */
export type CliLayer = [z: number, lines: Polyline[]];

export function trianglesOf(manifold: Manifold): Triangle[] {
  const { vertProperties, triVerts } = manifold.getMesh();
  return Array.from({ length: triVerts.length / 3 }, (_, at) =>
    [...triVerts.subarray(3 * at, 3 * at + 3)].map((vertex) => [
      ...vertProperties.subarray(3 * vertex, 3 * vertex + 3),
    ]),
  );
}

export function binaryStl(triangles: Triangle[], { header = "", count = triangles.length } = {}): Buffer {
  const bytes = Buffer.alloc(84 + 50 * triangles.length);
  bytes.write(header);
  bytes.writeUInt32LE(count, 80);
  triangles.forEach((triangle, at) =>
    triangle.flat().forEach((mm, k) => bytes.writeFloatLE(mm, 96 + 50 * at + 4 * k)),
  );
  return bytes;
}

export function asciiStl(triangles: Triangle[], write: (mm: number) => string = String): string {
  const facets = triangles.map((triangle) => {
    const vertices = triangle.map((point) => `vertex ${point.map(write).join(" ")}\n`);
    return `facet normal 0 0 0\nouter loop\n${vertices.join("")}endloop\nendfacet\n`;
  });
  return `solid part\n${facets.join("")}endsolid part\n`;
}

export function meshXml(triangles: Triangle[]): string {
  const vertices = triangles.flat().map(([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`);
  const faces = triangles.map((_, at) => `<triangle v1="${3 * at}" v2="${3 * at + 1}" v3="${3 * at + 2}"/>`);
  return `<mesh><vertices>${vertices.join("\n")}</vertices><triangles>${faces.join("\n")}</triangles></mesh>`;
}

export function modelXml(objects: string, items = '<item objectid="1"/>', attributes = ""): string {
  const schemas = "http://schemas.microsoft.com/3dmanufacturing";
  return `<?xml version="1.0" encoding="UTF-8"?>
<model xmlns="${schemas}/core/2015/02" xmlns:p="${schemas}/production/2015/06" xmlns:b="${schemas}/beamlattice/2017/02" ${attributes}>
<resources>${objects}</resources><build>${items}</build></model>`;
}

export function threeMf(model: string | Buffer, otherParts: Record<string, string> = {}): Buffer {
  const parts = {
    "_rels/.rels": `<Relationships><Relationship Target="/3D/My%20Model.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>`,
    "3D/my model.model": model,
    ...otherParts,
  };
  const entries = Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1, mtime: "2020-01-02" }));
}

export function asciiCli(layers: CliLayer[], header = ""): string {
  const commands = layers.flatMap(([z, lines]) => [
    `$$LAYER/${z}`,
    "$$POWER/200",
    ...lines.map(({ direction, points }) => `$$POLYLINE/1,${direction},${points.length / 2},${points}`),
  ]);
  return `$$HEADERSTART\r\n$$ASCII\r\n$$UNITS/00000.010 // mm //\r\n${header}$$HEADEREND\r\n$$GEOMETRYSTART\r\n${commands.join("\r\n")}\r\n$$GEOMETRYEND\r\n`;
}

export function binaryCli(layers: CliLayer[], long: boolean, header = ""): Buffer {
  const code = (value: number): Uint16Array => Uint16Array.of(value);
  const whole = (...values: number[]): Int32Array | Uint16Array =>
    new (long ? Int32Array : Uint16Array)(values);
  const real = (values: number[]): Float32Array | Int16Array =>
    long ? Float32Array.from(values, (value) => value / 100) : Int16Array.from(values);
  const commands = layers.flatMap(([z, lines]) => [
    code(long ? 127 : 128),
    real([z]),
    ...lines.flatMap(({ direction, points }) => [
      code(long ? 130 : 129),
      whole(1, direction, points.length / 2),
      real(points),
    ]),
  ]);
  return Buffer.concat([
    Buffer.from(`$$HEADERSTART\n$$BINARY\n$$UNITS/${long ? 1 : 0.01}\n${header}$$HEADEREND`),
    ...commands.map(({ buffer }) => Buffer.from(buffer)),
  ]);
}
