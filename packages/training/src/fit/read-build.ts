import { ignoreChamber, loadSegmenter, type Segmenter } from "@bedtwin/monitor";
import { type Calibration, type Phase, type Spans, subtractSpans } from "@bedtwin/scene";
import { metalOf, partsOfModel, partsOfReferences } from "./find-parts.ts";
import { FrameCells } from "./measure/cells.ts";
import { occupiedCellsOf, findEvenFrames } from "./measure/occupied-cells.ts";
import { findLayout, findRough, visitCells } from "./measure/layout.ts";
import type { BuildConditions, FrameWithParts } from "./measure/look.ts";
import { measureMetal, LayerRegions } from "./measure/metal.ts";
import { thinOut } from "./measure/statistics.ts";
import type { FrameSample } from "./sample.ts";

/** Masks whose grey is within this share of the powder's have not found the parts. */
const LEAST_CONTRAST = 0.05;

export interface MetalOptions {
  /** `recoat` says that the frames show no metal. By default it is looked for. */
  phase?: Phase;
  /** What finds metal where there are no references. The shipped model by default. */
  model?: string | Segmenter;
}

export interface PhotographedBuild {
  /** The frames that show no defect. */
  shots: (FrameWithParts & { file: string })[];
  setting: BuildConditions;
  /** Where the shots' sections come from, if they have any. */
  origin: "references" | "model";
  notes: string[];
}

/** Works out where a build's frames show powder, parts and the chamber, and which of them are clean. */
export async function readBuild(
  { frames, view, ignored = new Uint16Array() }: Pick<FrameSample, "frames" | "view" | "ignored">,
  camera: Calibration,
  { phase, model }: MetalOptions,
): Promise<PhotographedBuild> {
  const cells = new FrameCells(view.frame);
  const surveys = frames.map(({ image }) => cells.survey(image));
  const zones = cells.field(() => 0);
  visitCells(cells, camera, view.grid, ignored, (cell) => (zones[cell] = 1));
  const layout = findLayout(cells, camera, surveys, zones);
  const things = surveys.map((survey) => {
    const rough = findRough(cells, layout.bed, survey);
    return cells.field((cell) => layout.spread[cell] && (rough[cell] || layout.odd[cell]));
  });
  const origin = frames[0].reference ? "references" : "model";
  const notes: string[] = [];
  let melted: Spans[] = [];
  if (phase !== "recoat" && origin === "references") melted = partsOfReferences(frames, view);
  else if (phase !== "recoat") {
    const segmenter = typeof model === "object" ? model : await loadSegmenter(model);
    melted = (await partsOfModel(frames, view, camera, layout, things, ignoreChamber(segmenter))) ?? [];
  }
  let sections = melted
    .map((parts) => subtractSpans(metalOf(parts), ignored))
    .map((mask) => (mask.length > 0 ? new LayerRegions(view.grid, mask) : undefined));

  const some = frames.flatMap(({ image }, at) => (sections[at] ? { image, section: sections[at] } : []));
  const metal = measureMetal(
    thinOut(some, 3).map(({ image, section }) => ({ bed: view.bedOf(image), section })),
  );
  if (metal && Math.abs(metal.contrast - 1) < LEAST_CONTRAST) {
    if (origin === "model") melted = [];
    sections = [];
    notes.push(`What the ${origin} gave as metal is as grey as the powder beside it, so it was not used.`);
  }

  for (const [at, mask] of melted.entries())
    visitCells(cells, camera, view.grid, mask, (cell) => (things[at][cell] = 1));
  const covers = things.map((each) => occupiedCellsOf(layout, each));
  const clean = findEvenFrames(layout, surveys, covers);
  const all = frames.map(({ file, image }, at) => ({
    file,
    image,
    cover: covers[at],
    section: sections[at],
  }));
  const shots = clean.includes(true) ? all.filter((_, at) => clean[at]) : all;
  const uneven = all.filter((shot) => !shots.includes(shot)).map(({ file }) => file);
  if (uneven.length > 0) notes.push(`Left out for their uneven powder: ${uneven.join(", ")}.`);
  return { shots, setting: { view, layout }, origin, notes };
}
