import { NOTHING, type PlannedPart, type Point, type Spans } from "@bedtwin/scene";
import type { LiftDemand } from "../mechanics/lift-demand.ts";

/**
 * What became of a part. It is `flawed` when metal is missing or a defect was melted into it, and `damaged`
 * when the blade has hit it.
 */
export interface PartFate {
  id: number;
  state: "sound" | "flawed" | "damaged" | "excluded";
  /** What the layers built so far should hold, without supports. */
  plannedMm3: number;
  builtMm3: number;
  missingMm3: number;
}

/** What one part carries from layer to layer. */
export class Part {
  readonly id: number;
  readonly energy: number;
  readonly demand: LiftDemand;
  /** Its planned section in the last layer. */
  section: Spans = NOTHING;

  /** The share by which the section has shrunk towards its centre. */
  strain = 0;
  /** How far warp has moved the section from its planned place. */
  driftMm: Point = [0, 0];
  /** How far it has been moved for good, and by what. */
  shovedMm: Point = [0, 0];
  shovedBy: string | undefined;
  /** Why it began to lift; undefined while it lies level. */
  warpCause: string | undefined;
  /** Whether its highest place is a thin ledge or wall, which the blade can tear off. */
  fragile = false;

  hits = 0;
  /** Layers in which a defect spoiled some of it. */
  spoiledLayers = 0;
  plannedMm3 = 0;
  builtMm3 = 0;

  constructor({ id, energy }: PlannedPart, demand: LiftDemand) {
    this.demand = demand;
    this.id = id;
    this.energy = energy;
  }

  shove([xMm, yMm]: Point, cause: string): void {
    this.shovedMm = [this.shovedMm[0] + xMm, this.shovedMm[1] + yMm];
    this.shovedBy = cause;
  }

  fate(excluded: boolean): PartFate {
    const { id, plannedMm3, builtMm3 } = this;
    // The next layers melt deep enough to heal one or two bad ones.
    const built = this.hits > 0 ? "damaged" : this.spoiledLayers > 2 ? "flawed" : "sound";
    return {
      id,
      state: excluded ? "excluded" : built,
      plannedMm3,
      builtMm3,
      missingMm3: plannedMm3 - builtMm3,
    };
  }
}
