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
export function layerRangeParser(text: string): [first: number, last: number] {
  const [, first, last = first] = /^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (Number(first) >= 1 && Number(last) >= Number(first)) return [Number(first), Number(last)];
  throw new InvalidArgumentError(
    "Expected a layer such as 40, or a rising range such as 40-49. Layers count from 1.",
  );
}

export const portNumber = numberIn({ min: 0, max: 65_535, whole: true });

export const DEFAULT_STORE = "./bedtwin-data";

export function storeOption(): Option {
  return new Option("--store <dir>", "where builds are kept").default(DEFAULT_STORE);
}
