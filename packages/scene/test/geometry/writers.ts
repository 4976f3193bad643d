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

/** Straight lines as hatches, to stand in the place of a layer's `POWER/200`. */
export function hatches(...lines: number[][]): string {
  return `HATCHES/1,${lines.length},${lines}`;
}

/** The sides of a closed polygon, whose points are x and y in turn. */
export function sidesOf(points: number[]): number[][] {
  return Array.from({ length: points.length / 2 }, (_, at) =>
    [0, 1, 2, 3].map((value) => points[(2 * at + value) % points.length]),
  );
}

/** An ILT job. Each file has the same lines, in hundredths of a millimetre, at each of its heights. */
export function ilt(files: Record<string, [heights: number[], lines: number[][]]>): Buffer {
  const entries = Object.entries(files).map(([name, [heights, lines]]) => {
    const text = asciiCli(heights.map((z) => [z, []])).replaceAll("POWER/200", hatches(...lines));
    return [`modelsection_${name}.cli`, Buffer.from(text)];
  });
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1, mtime: "2020-01-02" }));
}

/** A STEP file with one faceted solid for each name. */
export function step(bodies: Record<string, Triangle[]>, prefix = ".MILLI."): string {
  const entities: string[] = [];
  const add = (entity: string): string => `#${entities.push(entity)}`;
  const triple = (values: number[]): string => `(${values.map((value) => value.toFixed(6))})`;
  const faceOf = ([a, b, c]: Triangle): string => {
    const points = [a, b, c].map((point) => add(`CARTESIAN_POINT('',${triple(point)})`));
    const [u, v] = [b, c].map((point) => point.map((mm, axis) => mm - a[axis]));
    const normal = [1, 2, 0].map((axis) => u[axis] * v[(axis + 1) % 3] - u[(axis + 1) % 3] * v[axis]);
    const axes = [normal, u].map((direction) => add(`DIRECTION('',${triple(direction)})`));
    const plane = add(`PLANE('',${add(`AXIS2_PLACEMENT_3D('',${points[0]},${axes})`)})`);
    const bound = add(`FACE_OUTER_BOUND('',${add(`POLY_LOOP('',(${points}))`)},.T.)`);
    return add(`FACE_SURFACE('',(${bound}),${plane},.T.)`);
  };
  const application = add("APPLICATION_CONTEXT('')");
  const units = [
    add(`(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(${prefix},.METRE.))`),
    add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))"),
  ];
  const space = add(
    `(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((${units}))REPRESENTATION_CONTEXT('',''))`,
  );
  for (const [name, triangles] of Object.entries(bodies)) {
    const solid = add(`FACETED_BREP('',${add(`CLOSED_SHELL('',(${triangles.map(faceOf)}))`)})`);
    const product = add(`PRODUCT('${name}','${name}','',(${add(`PRODUCT_CONTEXT('',${application},'')`)}))`);
    const stage = add(`PRODUCT_DEFINITION_CONTEXT('',${application},'design')`);
    const definition = add(
      `PRODUCT_DEFINITION('','',${add(`PRODUCT_DEFINITION_FORMATION('','',${product})`)},${stage})`,
    );
    const shape = add(`FACETED_BREP_SHAPE_REPRESENTATION('',(${solid}),${space})`);
    add(`SHAPE_DEFINITION_REPRESENTATION(${add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${shape})`);
  }
  const header =
    "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));";
  const data = entities.map((entity, at) => `#${at + 1}=${entity};\n`).join("");
  return `ISO-10303-21;\nHEADER;\n${header}\nENDSEC;\nDATA;\n${data}ENDSEC;\nEND-ISO-10303-21;\n`;
}

/** The `<mesh>` of a beam lattice. Each beam is its attributes, as in `v1="0" v2="1"`. */
export function latticeXml(points: number[][], beams: string[], attributes: string, balls = ""): string {
  const vertices = points.map(([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`).join("");
  const lattice = `<b:beams>${beams.map((beam) => `<b:beam ${beam}/>`).join("")}</b:beams>${balls}`;
  return `<mesh><vertices>${vertices}</vertices><b:beamlattice ${attributes}>${lattice}</b:beamlattice></mesh>`;
}
