import { InvalidArgumentError, Option } from "commander";

interface Range {
  min?: number;
  max?: number;
  whole?: boolean;
}

/** A parser for a flag that takes one number. */
export function numberIn({
  min = -Infinity,
  max = Infinity,
  whole = false,
}: Range): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (Number.isFinite(value) && value >= min && value <= max && (!whole || Number.isInteger(value)))
      return value;
    const limits = [min > -Infinity && `at least ${min}`, max < Infinity && `at most ${max}`].filter(Boolean);
    const expected = [whole ? "a whole number" : "a number", limits.join(" and ")].filter(Boolean);
    throw new InvalidArgumentError(`Expected ${expected.join(", ")}.`);
  };
}

/** A parser for a flag that takes numbers between commas. */
export function numberList(text: string): number[] {
  return text.split(",").map(numberIn({}));
}

/** A parser for a flag that takes one layer, or the first and the last. */
export function layerRange(text: string): [first: number, last: number] {
  const [, first, last = first] = /^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (Number(first) >= 1 && Number(last) >= Number(first)) return [Number(first), Number(last)];
  throw new InvalidArgumentError(
    "Expected a layer such as 40, or a rising range such as 40-49. Layers count from 1.",
  );
}

export const portNumber = numberIn({ min: 0, max: 65_535, whole: true });

export function bedMmOption(): Option {
  return new Option("--bed-mm <n>", "the bed's width")
    .argParser(numberIn({ min: 1, max: 2000 }))
    .default(250);
}

export function recoatAxisOption(): Option {
  return new Option("--recoat-axis <axis>", "the recoater's travel").choices(["x", "y"]).default("x");
}

export function cornersOption(): Option {
  const meaning = "the bed's four corners in pixels, clockwise from top left";
  return new Option("--corners <x,y,...>", meaning).argParser(numberList);
}

export function phaseOption(help = "for frames whose names do not tell it"): Option {
  return new Option("--phase <phase>", help).choices(["exposure", "recoat"]);
}

export function modelOption(): Option {
  const papers = "xception-unet, squeezenet, squeezenet-single, squeezenet-pruned, otsu, adaptive";
  return new Option("--model <name|file>", `bedtwin (the default), ${papers} or an ONNX file`);
}

export function policyOption(): Option {
  return new Option("--policy <name|file>", "what to do about findings: default, three-patches or a file");
}

export function annotationOption(): Option {
  const meaning = "how metal is given to parts: tracking (the default), or the segmentation paper's 7x7";
  return new Option("--annotation <method>", meaning).choices(["tracking", "7x7"]);
}

export const DEFAULT_STORE = "./bedtwin-data";

export function storeOption(): Option {
  return new Option("--store <dir>", "where builds are kept").default(DEFAULT_STORE);
}
