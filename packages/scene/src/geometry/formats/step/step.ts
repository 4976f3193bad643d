import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { StepMesh, StepNode } from "occt-import-js";
import { InputError } from "../../../errors.ts";
import { sumBy } from "../../../numbers.ts";
import { few, plural } from "../../../words.ts";
import { uniteParts, uniteSolids } from "../../combine.ts";
import { checkLimit } from "../../limits.ts";
import { UnionFind } from "../../repair/union-find.ts";
import type { Bounds, FilePart, Mesh, Model } from "../../solid.ts";
import { longestSide, uniteBounds } from "../../transform.ts";
import { broken, empty, oneLine } from "../errors.ts";
import { meshModel, NO_THICKNESS } from "../mesh-model.ts";

/** Facets stay within a ten-thousandth of the model's size, and a hole has at least 60 sides. */
const FACETS = {
  linearUnit: "millimeter",
  linearDeflectionType: "bounding_box_ratio",
  linearDeflection: 1e-4,
  angularDeflection: 0.2,
};
/** What exporters call a body that the designer never named. */
const UNNAMED = /^(|solid|compound|none|body ?\d*|open cascade step translator.*)$/i;
/** How an assembly names a STEP file that holds one of its parts. */
const OTHER_FILE = /\bDOCUMENT_FILE\s*\(\s*'([^']{1,200}\.ste?p)'/i;

/** By the hash of the file. Reading takes seconds, and is asked for again with each plate of a dataset or move on the page. */
const recent = new LRUCache<string, Model>({
  maxSize: 2_000_000,
  sizeCalculation: ({ solid }) => solid.vertexCount,
});

/** Reads a part or an assembly with Open CASCADE, which is 8 MB of WebAssembly and so is loaded only here. */
export async function readStep(bytes: Buffer): Promise<Model> {
  checkLimit("bytes of STEP", bytes.length);
  if (!bytes.subarray(-4096).includes("END-ISO-10303-21"))
    throw broken("it is cut short, or is not a STEP file");
  const hash = createHash("sha256").update(bytes).digest("hex");
  const model = recent.get(hash) ?? (await convert(bytes));
  recent.set(hash, model);
  return { ...model, notes: [...model.notes] };
}

async function convert(bytes: Buffer): Promise<Model> {
  // Open CASCADE would give the bodies that are here, and say nothing of the rest.
  const [, otherFile] = OTHER_FILE.exec(bytes.toString("latin1")) ?? [];
  if (otherFile) {
    const problem = `it is an assembly with parts in other files, such as ${oneLine(otherFile)}`;
    throw new InputError("model-unsupported", `${problem}. Export it as one file.`);
  }
  const { root, meshes } = await triangulate(bytes);
  checkLimit(
    "triangles",
    sumBy(meshes, ({ index }) => index.array.length / 3),
  );
  const found = bodiesIn(root, "", meshes);
  checkLimit("bodies", found.length);
  const read = found.map(({ name, faces }) => ({ ...meshModel(joinFaces(faces)), name: oneLine(name) }));
  if (read.length === 0)
    throw empty("it holds no solid. If it is an assembly whose parts are other files, export it as one file");
  const bodies = read.filter(({ thick }) => thick);
  if (bodies.length === 0) throw empty(NO_THICKNESS);

  const notes = [...new Set(bodies.flatMap((body) => body.notes))];
  if (bodies.length < read.length)
    notes.push(`Left out ${plural(read.length - bodies.length, "surface")} without thickness.`);
  const parts = groupTouching(bodies);
  if (bodies.length > 1 && parts.length === 1 && root.children.length === 1)
    parts[0].name = oneLine(root.children[0].name.replace(UNNAMED, "")) || parts[0].name;
  if (parts.length < bodies.length)
    notes.push(
      `Bodies that touch are welded, so ${bodies.length} (${namesOf(bodies, 8)}) make ${plural(parts.length, "part")}.`,
    );
  const whole = uniteParts(parts);
  return { ...whole, boundsMm: whole.solid.boundsMm, notes };
}

async function triangulate(bytes: Buffer): Promise<{ root: StepNode; meshes: StepMesh[] }> {
  const { default: load } = await import("occt-import-js");
  // Each file gets an instance of its own, whose memory is freed with it. It would print its complaints on stdout.
  const importer = await load({ print() {}, printErr() {} });
  try {
    const result = importer.ReadStepFile(bytes, FACETS);
    if (result.success) return result;
  } catch {
    // Open CASCADE throws bare numbers.
  }
  throw broken("it is not a sound STEP file");
}

/** Each with its own name, or else that of the nearest product. A product's loose faces may close up, so they are one. */
function bodiesIn(node: StepNode, outer: string, all: StepMesh[]): { name: string; faces: StepMesh[] }[] {
  const product = UNNAMED.test(node.name.trim()) ? outer : node.name;
  const meshes = node.meshes.map((at) => all[at]).filter(({ index }) => index.array.length > 0);
  const loose = meshes.filter(({ brep_faces }) => brep_faces.length === 1);
  return [
    ...meshes
      .filter(({ brep_faces }) => brep_faces.length !== 1)
      .map((mesh) => ({ name: UNNAMED.test(mesh.name.trim()) ? product : mesh.name, faces: [mesh] })),
    ...(loose.length > 0 ? [{ name: product, faces: loose }] : []),
    ...node.children.flatMap((child) => bodiesIn(child, product, all)),
  ];
}

function joinFaces(faces: StepMesh[]): Mesh {
  let next = 0;
  const triangles = faces.flatMap(({ attributes, index }) => {
    const first = next;
    next += attributes.position.array.length / 3;
    return index.array.map((vertex) => first + vertex);
  });
  const vertices = faces.flatMap(({ attributes }) => attributes.position.array);
  return { vertices: Float64Array.from(vertices), triangles: Uint32Array.from(triangles) };
}

/** Bodies whose boxes meet become one part. */
function groupTouching(bodies: FilePart[]): FilePart[] {
  const slackMm = 1e-4 * longestSide(uniteBounds(bodies.map(({ solid }) => solid.boundsMm)));
  const meet = ([minA, maxA]: Bounds, [minB, maxB]: Bounds): boolean =>
    minA.every((mm, axis) => mm <= maxB[axis] + slackMm && minB[axis] <= maxA[axis] + slackMm);
  const groups = new UnionFind(bodies.length);
  for (const [at, { solid }] of bodies.entries())
    for (let other = 0; other < at; other++)
      if (meet(solid.boundsMm, bodies[other].solid.boundsMm)) groups.join(at, other);
  const members = new Map<number, FilePart[]>();
  for (const [at, body] of bodies.entries())
    members.set(groups.find(at), [...(members.get(groups.find(at)) ?? []), body]);
  return [...members.values()].map((group) => ({
    name: namesOf(group, 3),
    solid: uniteSolids(group.map(({ solid }) => solid)),
  }));
}

function namesOf(bodies: FilePart[], most: number): string {
  return few([...new Set(bodies.map(({ name }) => name).filter(Boolean))], most);
}
