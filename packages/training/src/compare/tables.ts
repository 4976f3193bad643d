import { type Confusion, ratesOf } from "../confusion.ts";
import { findingCells } from "../real/score-findings.ts";
import { FRAME_PX } from "../train/frame-time.ts";
import type { Cell } from "../train/markdown.ts";
import type { ComparedModel } from "./compare.ts";

export interface Table {
  title: string;
  columns: string[];
  rows: Cell[][];
}

const RATES = ["Accuracy", "Precision", "Recall", "F1", "IoU"];

/** The rates of the second of two classes, and the confusion matrix. */
const TWO_CLASS_COLUMNS = [...RATES, "Found", "Missed", "False", "Clear"];

function twoClassCells(confusion: Confusion): Cell[] {
  const [[clear, mistaken], [missed, found]] = confusion.counts;
  return [...rateCells(confusion, confusion.labels.slice(1)), found, missed, mistaken, clear];
}

/** A row for each model in each table that applies to it. */
export function comparisonTables(models: readonly ComparedModel[]): Table[] {
  const ofMetal = models.filter(({ metal }) => metal.length > 0);
  const metalTables = (ofMetal[0]?.metal ?? []).map(({ set, frames }, at) => ({
    title: `Melted metal, by pixel: ${set}, ${frames} frames`,
    columns: ["Model", ...TWO_CLASS_COLUMNS, "IoU by frame"],
    rows: ofMetal.map(({ model, metal }) => [
      model,
      ...twoClassCells(metal[at].pixels),
      metal[at].frameIou.toFixed(3),
    ]),
  }));
  const findingTables = (models[0]?.findings ?? []).map(({ set, frames }, at) => {
    const cells = models.map(({ findings }) => new Map(findingCells(findings[at])));
    const columns = [...new Set(cells.flatMap((own) => [...own.keys()]))];
    return {
      title: `Findings: ${set}, ${frames} frames`,
      columns: ["Model", ...columns],
      rows: models.map(({ model }, row) => [model, ...columns.map((title) => cells[row].get(title) ?? "")]),
    };
  });
  const ofPatches = models.filter(({ patches }) => patches);
  const patchTables = ofPatches.slice(0, 1).map(({ patches }) => ({
    title: `Six classes, by patch: synthetic, ${patches!.counts.flat().reduce((a, b) => a + b)} patches`,
    columns: ["Model", ...RATES],
    rows: ofPatches.map((each) => [each.model, ...rateCells(each.patches!)]),
  }));
  const costs = {
    title: `Size, and time for a frame of ${FRAME_PX}²`,
    columns: ["Model", "kB", "CPU ms"],
    rows: models.map(({ model, bytes, frameCpuMs }) => [
      model,
      bytes === null ? "" : Math.round(bytes / 1000),
      frameCpuMs.toFixed(1),
    ]),
  };
  return [...metalTables, ...findingTables, ...patchTables, costs];
}

function rateCells(confusion: Confusion, over?: readonly string[]): string[] {
  const { accuracy, precision, recall, f1, iou } = ratesOf(confusion, over);
  return [accuracy, precision, recall, f1, iou].map((rate) => rate.toFixed(3));
}
