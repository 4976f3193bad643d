import { iouOf, sum } from "@bedtwin/scene";

/** How often each true class was taken for each class. */
export interface Confusion<Label extends string = string> {
  labels: readonly Label[];
  /** A row for each true class, and a column for each claimed one. */
  counts: number[][];
}

export type Rates = Record<"accuracy" | "precision" | "recall" | "f1" | "iou", number>;

export function emptyConfusion<Label extends string>(labels: readonly Label[]): Confusion<Label> {
  return { labels, counts: labels.map(() => labels.map(() => 0)) };
}

export function record<Label extends string>(
  { labels, counts }: Confusion<Label>,
  truth: Label,
  claim: Label,
  times = 1,
): void {
  counts[labels.indexOf(truth)][labels.indexOf(claim)] += times;
}

/** Accuracy is over all cases. The rest are means over these classes, in which one never claimed has no precision. */
export function ratesOf<Label extends string>({ labels, counts }: Confusion<Label>, over = labels): Rates {
  const each = over.map((label) => {
    const at = labels.indexOf(label);
    const [hits, present, claimed] = [counts[at][at], sum(counts[at]), sum(counts.map((row) => row[at]))];
    return {
      precision: share(hits, claimed),
      recall: share(hits, present),
      f1: share(2 * hits, present + claimed),
      iou: hits && iouOf({ shared: hits, seen: claimed, expected: present }),
    };
  });
  const mean = (rate: keyof (typeof each)[number]): number =>
    sum(each.map((rates) => rates[rate])) / each.length;
  return {
    accuracy: share(sum(counts.map((row, at) => row[at])), sum(counts.flat())),
    precision: mean("precision"),
    recall: mean("recall"),
    f1: mean("f1"),
    iou: mean("iou"),
  };
}

function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
