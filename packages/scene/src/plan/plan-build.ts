import type { Grid } from "../grid.ts";
import { readBackgrounds } from "../image/backgrounds.ts";
import { gridOf } from "../machine/machine.ts";
import { combineSpans, uniteSpans } from "../masks/combine.ts";
import { measureSpans } from "../masks/regions.ts";
import { checkPartsExist } from "../scenario/parse.ts";
import { BEDTWIN_VERSION, type Scenario } from "../scenario/scenario.ts";
import { footprintOf, footprintsOverlap } from "./bounds.ts";
import { isolatePart } from "./isolated-part.ts";
import { type Body, type Layered, mm, planError } from "./layers.ts";
import { placeParts } from "./place.ts";
import type { Plan } from "./plan.ts";
import { readReferenceBody } from "./reference-body.ts";
import { SolidBody } from "./solid-body.ts";
import { generateSupports } from "./supports.ts";

/** Loads and places a scenario's parts, checks that they can be built together, and generates their supports. */
export async function planBuild(scenario: Scenario<unknown>): Promise<Plan> {
  const { name, layerUm } = scenario;
  const real = scenario.background ? await readBackgrounds(scenario.background, scenario.machine) : undefined;
  const { machine } = real ?? scenario;
  const grid = gridOf(machine);
  const drawn = await Promise.all(
    scenario.parts
      .filter((spec) => "references" in spec)
      .map((spec) => readReferenceBody(spec, grid, layerUm, machine.bedMm[2])),
  );
  const placed = await placeParts(
    scenario.parts.filter((spec) => "file" in spec || "shape" in spec),
    drawn.flatMap(({ parts }) => parts.map(({ boundsMm }) => footprintOf(boundsMm))),
    machine.bedMm,
    drawn.flatMap(({ parts }) => parts.map(({ id }) => id)),
  );
  const solids = placed.map((part) => new SolidBody(part, grid, layerUm));
  const bodies: Body[] = [...drawn, ...solids];
  const parts = bodies.flatMap((body) => body.parts).sort((a, b) => a.id - b.id);

  checkIdsDiffer(bodies);
  checkPartsExist(
    scenario,
    parts.map(({ id }) => id),
  );
  for (const [index, body] of bodies.entries()) {
    for (const other of neighboursOf(body, bodies.slice(0, index)))
      if (!areOfOneFile(body, other)) checkApart(other, body, grid, layerUm);
  }

  const supports = solids.map((body) => generateSupports(body, neighboursOf(body, bodies), grid, layerUm));
  const floating = solids.filter(({ spec }) => spec.raiseMm > 0 && spec.supports === "none");
  const isolated = new Map(placed.map((part) => [part.spec.id, isolatePart(part)]));
  const melted: Layered[] = [...bodies, ...supports];
  return {
    name,
    machine,
    backgrounds: real?.frames,
    grid,
    layerUm,
    material: scenario.material,
    layerCount: Math.max(...bodies.map(({ lastLayer }) => lastLayer)),
    parts,
    notes: [
      ...notesOnVersion(scenario),
      ...(real?.notes ??
        (machine.background
          ? [`The powder is drawn, since ${machine.background} is not beside the profile.`]
          : [])),
      ...[...drawn, ...placed].flatMap(({ notes }) => notes),
      ...floating.map(
        ({ label }) => `${label}: It is raised and has no supports, so nothing ties it to the plate.`,
      ),
    ],
    reference: (layer) =>
      uniteSpans(
        melted
          .filter(({ firstLayer, lastLayer }) => firstLayer <= layer && layer <= lastLayer)
          .map((item) => item.spans(layer)),
      ),
    isolate: (id) => isolated.get(id),
  };
}

function neighboursOf(body: Body, others: Body[]): Body[] {
  return others.filter((other) => other !== body && footprintsOverlap(body.boundsMm, other.boundsMm));
}

/** The parts of one file were laid out together, so they may touch. */
function areOfOneFile({ parts: [a] }: Body, { parts: [b] }: Body): boolean {
  return a.entryId !== undefined && a.entryId === b.entryId;
}

function checkIdsDiffer(bodies: Body[]): void {
  const owners = new Map<number, Body>();
  for (const body of bodies) {
    for (const { id } of body.parts) {
      const owner = owners.get(id);
      if (owner) throw planError(owner.label, `already has a part ${id}. ${body.label} needs another \`id\``);
      owners.set(id, body);
    }
  }
}

function checkApart(a: Body, b: Body, grid: Grid, layerUm: number): void {
  for (
    let layer = Math.max(a.firstLayer, b.firstLayer);
    layer <= Math.min(a.lastLayer, b.lastLayer);
    layer++
  ) {
    const shared = combineSpans(a.spans(layer), b.spans(layer), (inA, inB) => inA && inB && 1);
    if (shared.length === 0) continue;
    const place = `near [${measureSpans(shared, grid).centroid.map(mm).join(", ")}], ${mm((layer * layerUm) / 1000)} mm up`;
    const other = b.label[0].toLowerCase() + b.label.slice(1);
    throw planError(
      a.label,
      `and ${other} overlap ${place}; move one with \`at\`, or leave \`at\` out to have it arranged`,
    );
  }
}

function notesOnVersion({ version = BEDTWIN_VERSION }: Scenario<unknown>): string[] {
  if (version === BEDTWIN_VERSION) return [];
  return [
    `bedtwin ${version} saved this scenario, and only that release builds it again exactly. This is ${BEDTWIN_VERSION}.`,
  ];
}
