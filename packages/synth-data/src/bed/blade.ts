import type { Machine } from "@bedtwin/scene";
import type { Furrow, EventOrigin, Stroke } from "./stroke.ts";

/** How far metal must stand above the new powder to touch the blade, to be hit by it, and to jam it. */
export interface Clearance {
  touchUm: number;
  hitUm: number;
  jamUm: number;
}

const CLEARANCES: Record<Machine["recoater"]["blade"], Clearance> = {
  soft: { touchUm: 100, hitUm: 230, jamUm: 500 },
  hard: { touchUm: 40, hitUm: 150, jamUm: 300 },
};

export type Nick = EventOrigin &
  Furrow & {
    /** A grain caught on the edge acts as a nick, but works loose after this layer. */
    lastLayer?: number;
  };

/** The recoater's edge. Each nick draws its streak in every stroke, until the blade is replaced. */
export class Blade {
  readonly soft: boolean;
  readonly clearance: Clearance;
  nicks: Nick[] = [];

  constructor(kind: Machine["recoater"]["blade"]) {
    this.soft = kind === "soft";
    this.clearance = CLEARANCES[kind];
  }

  drawStreaks(stroke: Stroke): void {
    this.nicks = this.nicks.filter(({ lastLayer = Infinity }) => lastLayer >= stroke.layer);
    for (const { key, cause, part, ...furrow } of this.nicks) stroke.streak({ key, cause, part }, furrow);
  }
}
