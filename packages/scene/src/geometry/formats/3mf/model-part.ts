import type { Lattice } from "../../lattice/lattice.ts";
import { checkLimit } from "../../limits.ts";
import { NumberList } from "../../number-list.ts";
import { IDENTITY, type Matrix } from "../../transform.ts";
import { broken, unsupported } from "../errors.ts";
import type { Scanner } from "../scanner.ts";
import { BeamLatticeReader } from "./beam-lattice.ts";
import { type Attributes, readXml } from "./xml.ts";

const UNITS_MM = new Map(
  Object.entries({ micron: 0.001, millimeter: 1, centimeter: 10, inch: 25.4, foot: 304.8, meter: 1000 }),
);

/** The extensions that we read, and those that do not change the shape. */
const BUILDABLE = /\/(core|production|material|trianglesets|beamlattice)\/|slic3r|bambulab/i;

const EXTENSION_NAMES = new Map(
  Object.entries({
    booleanoperations: "boolean operations",
    securecontent: "secure content",
  }),
);

/** A build item or a component. */
export interface ObjectReference {
  part: string;
  id: string;
  matrix: Matrix;
}

export interface ModelObject {
  type: string;
  vertices: NumberList;
  triangles: NumberList;
  components: ObjectReference[];
  lattice?: Pick<BeamLatticeReader, "clipping"> & { primitives: Lattice };
  /** `fullres`, or else what its mesh is: `lowres` or `obfuscated`. */
  resolution: string;
  fullAlternative?: Pick<ObjectReference, "part" | "id">;
}

/** One XML document of a 3MF file, in millimetres. */
export interface ModelPart {
  objects: Map<string, ModelObject>;
  items: ObjectReference[];
  /** How many more items are switched off, as slicers do with `printable="0"`. */
  unprintable: number;
}

export function readModelPart(part: string, bytes: Buffer): ModelPart {
  const objects = new Map<string, ModelObject>();
  const items: ObjectReference[] = [];
  const lattices = new Map<ModelObject, BeamLatticeReader>();
  let object = newObject({});
  let unitMm = 1;
  let [unprintable, references] = [0, 0];
  // That of the core elements. Extensions have vertices and triangles of their own.
  let prefix: string | undefined;

  const number = (written: string | undefined): number => {
    const value = Number(written || NaN);
    if (Number.isFinite(value)) return value;
    throw broken(
      `its part ${part} has ${JSON.stringify(written?.slice(0, 24) ?? "")} where a number belongs`,
    );
  };
  const reference = (attributes: Attributes): ObjectReference => {
    checkLimit("placed objects", ++references);
    const values = attributes.transform?.trim()
      ? attributes.transform.trim().split(/\s+/).map(number)
      : IDENTITY;
    if (values.length !== 12)
      throw broken(`its part ${part} has a transform of ${values.length} numbers, not 12`);
    const path = extended(attributes, "path");
    const matrix = values.map((value, at) => (at < 9 ? value : value * unitMm));
    return { part: path || part, id: attributes.objectid?.trim() ?? "", matrix };
  };

  const openExtension = (name: string, attributes: Attributes): void => {
    if (name === "beam") lattices.get(object)?.addBeam(attributes);
    else if (name === "ball") lattices.get(object)?.addBall(attributes);
    else if (name === "beamlattice") {
      const lengthOf = (written: string | undefined): number => number(written) * unitMm;
      lattices.set(object, new BeamLatticeReader(attributes, object.vertices.view(), lengthOf));
    } else if (name === "alternative" && (attributes.modelresolution ?? "fullres") === "fullres")
      object.fullAlternative = { part: attributes.path || part, id: attributes.objectid?.trim() ?? "" };
  };

  const open = (name: string, attributes: Attributes): void => {
    if (prefix === undefined) {
      prefix = name.slice(0, name.indexOf(":") + 1);
      unitMm = unitOf(attributes);
      checkExtensions(attributes);
    }
    switch (name.startsWith(prefix) ? name.slice(prefix.length) : `:${name}`) {
      case "vertex":
        object.vertices.push(number(attributes.x) * unitMm);
        object.vertices.push(number(attributes.y) * unitMm);
        object.vertices.push(number(attributes.z) * unitMm);
        break;
      case "triangle":
        object.triangles.push(number(attributes.v1));
        object.triangles.push(number(attributes.v2));
        object.triangles.push(number(attributes.v3));
        break;
      case "object":
        objects.set(attributes.id?.trim() ?? "", (object = newObject(attributes)));
        checkLimit("placed objects", objects.size);
        break;
      case "component":
        object.components.push(reference(attributes));
        break;
      case "item":
        if (["0", "false"].includes(attributes.printable?.trim() ?? "")) unprintable++;
        else items.push(reference(attributes));
        break;
      default:
        openExtension(name.slice(name.indexOf(":") + 1), attributes);
    }
  };
  readXml(part, bytes, open, {
    "<vertices>": (scanner) => readRows(scanner, ['<vertex x="', '" y="', '" z="'], unitMm, object.vertices),
    "<triangles>": (scanner) =>
      readRows(scanner, ['<triangle v1="', '" v2="', '" v3="'], 1, object.triangles),
  });
  for (const [id, { vertices, triangles }] of objects) {
    const stray = triangles
      .view()
      .find((vertex) => !(vertex >>> 0 === vertex && 3 * vertex < vertices.length));
    if (stray !== undefined)
      throw broken(`a triangle of object ${id} uses vertex ${stray} of ${vertices.length / 3}`);
  }
  for (const [owner, reader] of lattices)
    owner.lattice = { primitives: reader.finish(), clipping: reader.clipping };
  return { objects, items, unprintable };
}

/**
 * Reads elements for as long as they have the one spelling that nearly all writers use. They are most of a file,
 * and this is several times faster than the XML parser.
 */
function readRows(scanner: Scanner, leads: string[], scale: number, into: NumberList): void {
  while (scanner.nextWord()) {
    const [start, length] = [scanner.at, into.length];
    for (let at = 0; at < 3 && scanner.take(leads[at]); at++) {
      const value = scanner.tryNumber();
      if (Number.isNaN(value)) break;
      into.push(value * scale);
    }
    if (into.length === length + 3 && endsElement(scanner)) continue;
    [scanner.at, into.length] = [start, length];
    return;
  }
}

/** Moves past the end of a value, any more attributes such as colours, and the end of an empty element. */
function endsElement(scanner: Scanner): boolean {
  while (scanner.take('"') && scanner.nextWord()) {
    if (scanner.take("/>")) return true;
    scanner.skipPlain();
    if (!scanner.take('"')) break;
    scanner.skipPlain();
  }
  return false;
}

function newObject(attributes: Attributes): ModelObject {
  const { type = "model" } = attributes;
  // The second name is the slice extension's.
  const resolution =
    extended(attributes, "modelresolution") ?? extended(attributes, "meshresolution") ?? "fullres";
  return { type, resolution, vertices: new NumberList(), triangles: new NumberList(), components: [] };
}

/** An attribute of an extension, under any prefix. */
function extended(attributes: Attributes, name: string): string | undefined {
  return Object.entries(attributes).find(([written]) => written.endsWith(`:${name}`))?.[1];
}

function unitOf({ unit = "millimeter" }: Attributes): number {
  const unitMm = UNITS_MM.get(unit.trim().toLowerCase());
  if (unitMm) return unitMm;
  throw broken(`its unit ${JSON.stringify(unit)} is none of ${[...UNITS_MM.keys()].join(", ")}`);
}

function checkExtensions(model: Attributes): void {
  for (const prefix of model.requiredextensions?.match(/\S+/g) ?? []) {
    const namespace = model[`xmlns:${prefix}`] ?? prefix;
    if (BUILDABLE.test(namespace)) continue;
    const name = /\/([a-z]+)\/\d{4}\/\d\d/i.exec(namespace)?.[1] ?? namespace;
    throw unsupported(
      `it requires the 3MF ${EXTENSION_NAMES.get(name) ?? name} extension, which cannot be built here`,
    );
  }
}
