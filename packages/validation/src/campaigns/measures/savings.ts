import { total } from "../ratios.ts";
import type { Measures } from "./measure.ts";

export const SAVING_MEASURES = {
  partsSaved: {
    title: "Parts saved a build",
    type: "mean",
    of: "builds",
    range: [-Infinity, Infinity],
    tally: ({ saved }) => total([saved.parts]),
  },
  powderKgSaved: {
    title: "Powder saved a build",
    type: "mean",
    of: "builds",
    unit: "kg",
    range: [-Infinity, Infinity],
    tally: ({ saved }) => total([saved.powderKg]),
  },
  hoursSaved: {
    title: "Machine time saved a build",
    type: "mean",
    of: "builds",
    unit: "h",
    range: [-Infinity, Infinity],
    tally: ({ saved }) => total([saved.hours]),
  },
} satisfies Measures;
