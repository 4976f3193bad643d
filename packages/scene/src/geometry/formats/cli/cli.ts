import { sectionArea } from "../../section/area.ts";
import type { Model } from "../../solid.ts";
import { empty } from "../errors.ts";
import { Drawing } from "./drawing.ts";
import { heightsOf, solidsOf } from "./layer-stack.ts";

/** Reads a Common Layer Interface file. Contours give the part, and lines outside them its supports. */
export function readCli(bytes: Buffer): Model {
  const drawing = new Drawing().add(bytes);
  const layerHeightsMm = heightsOf(drawing);
  const { filled, walls } = solidsOf(layerHeightsMm, drawing);
  if (!filled || !layerHeightsMm.some((zMm) => sectionArea(filled.section(zMm)) > 0)) {
    const lines = walls ? "only hatches or open lines, and " : "";
    throw empty(`it holds ${lines}no closed contour. Export it with contours`);
  }
  const notes = [];
  if (!drawing.hasContours)
    notes.push("No polyline is marked as closed; lines that join end to end were taken as contours.");
  if (walls) notes.push("Lines outside the contours are built as supports, one track wide.");
  return { solid: filled, supports: walls, boundsMm: drawing.boundsMm, layerHeightsMm, notes };
}
