import { type Box, type DefectKind, measureSpans, type Point, sizeAcross } from "@bedtwin/scene";
import type { Mark, Surface } from "./bed/surface.ts";
import type { CameraFault } from "./faults/kinds.ts";

/** Truth also lists two causes, which a camera sees only through their effects, and the camera's own faults. */
export type TruthKind = DefectKind | "warp" | "collision" | CameraFault;

/** Something that really happened in a build, over consecutive layers. */
export interface TruthEvent {
  kind: TruthKind;
  /** `scripted`, the kind of the event that led to it, `low-dose`, `overhang`, `thin-wall` or `support-peel`. */
  cause: string;
  firstLayer: number;
  lastLayer: number;
  /** The first layer in which a photograph showed it clearly; null if none did. */
  firstVisibleLayer: number | null;
  /** The part that it happened to or came from. */
  part: number | null;
  /** Its centre when it was largest. */
  at: Point;
  /** All that it ever covered. */
  box: Box;
  /** How far across it was when largest: a streak's width, a lump's diameter. */
  sizeMm: number;
  areaMm2: number;
  /** Its area when it began. */
  firstAreaMm2: number;
}

/** Joins each moment's marks into events. */
export class TruthLog {
  readonly events: TruthEvent[] = [];
  readonly #latest = new Map<string, TruthEvent>();

  record({ grid, layer }: Surface, mark: Mark): void {
    const region = measureSpans(mark.spans, grid);
    const { areaMm2, centroid: at, box } = region;
    const sizeMm = sizeAcross(region);
    const event = this.#latest.get(nameOf(mark));
    if (event === undefined || event.lastLayer < layer - 1) {
      const { kind, cause, part = null } = mark;
      const begun = {
        kind,
        cause,
        firstLayer: layer,
        lastLayer: layer,
        firstVisibleLayer: null,
        part,
        at,
        box,
        sizeMm,
        areaMm2,
        firstAreaMm2: areaMm2,
      };
      this.events.push(begun);
      this.#latest.set(nameOf(mark), begun);
      return;
    }
    const [min, max] = event.box;
    event.lastLayer = layer;
    event.box = [
      [Math.min(min[0], box[0][0]), Math.min(min[1], box[0][1])],
      [Math.max(max[0], box[1][0]), Math.max(max[1], box[1][1])],
    ];
    if (areaMm2 > event.areaMm2) Object.assign(event, { at, sizeMm, areaMm2 });
  }

  /** Asks about a mark of the present moment only until its event has once been seen. */
  noteVisibility(mark: Pick<Mark, "kind" | "key">, layer: number, isVisible: () => boolean): void {
    const event = this.#latest.get(nameOf(mark))!;
    if (event.firstVisibleLayer === null && isVisible()) event.firstVisibleLayer = layer;
  }
}

function nameOf({ kind, key }: Pick<Mark, "kind" | "key">): string {
  return `${kind}/${key}`;
}
