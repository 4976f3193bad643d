import { type ReportedFinding, shareOn } from "./finding.ts";

/** Groups findings of one kind and place, with no more than one layer between them. Not every monitor groups its own. */
export class IncidentGrouper<F extends ReportedFinding> {
  readonly incidents: F[][] = [];
  #open: F[][] = [];
  #layer?: number;

  /** Takes findings in the order of the build. Returns the incident that this one joins or begins. */
  add(finding: F): F[] {
    if (finding.layer !== this.#layer)
      this.#open = this.#open.filter((incident) => incident.at(-1)!.layer >= finding.layer - 2);
    this.#layer = finding.layer;
    const same = this.#open.find(([{ kind, box }]) => kind === finding.kind && shareOn(finding.box, box) > 0);
    const incident = same ?? [];
    incident.push(finding);
    if (!same) for (const list of [this.#open, this.incidents]) list.push(incident);
    return incident;
  }
}

/** Groups items, which come in the order of the build, into runs of one key in consecutive layers. */
export function runsOf<Item extends { layer: number }>(
  items: readonly Item[],
  keyOf: (item: Item) => unknown,
): Item[][] {
  const runs: Item[][] = [];
  const latest = new Map<unknown, Item[]>();
  for (const item of items) {
    const run = latest.get(keyOf(item));
    if (run && item.layer <= run.at(-1)!.layer + 1) run.push(item);
    else latest.set(keyOf(item), runs[runs.push([item]) - 1]);
  }
  return runs;
}
