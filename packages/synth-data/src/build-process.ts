import { NOTHING, type Plan, type Spans } from "@bedtwin/scene";
import { Bed } from "./bed/bed.ts";
import { Blade } from "./bed/blade.ts";
import { Collisions } from "./bed/collision.ts";
import { Debris } from "./bed/debris.ts";
import { Lanes } from "./bed/lanes.ts";
import { Laser } from "./bed/laser.ts";
import { Part } from "./bed/part.ts";
import type { PixelArrayPool } from "./bed/pixel-array-pool.ts";
import { Spreader } from "./bed/powder.ts";
import { depositSoot, throwSpecks } from "./bed/spatter.ts";
import { Stroke } from "./bed/stroke.ts";
import type { Exposure, Fault } from "./faults/fault.ts";
import { LiftDemand } from "./mechanics/lift-demand.ts";
import { Random } from "./random.ts";

/** The physics of a build: what a stroke of the recoater and a pass of the laser do to the bed, and in which order. */
export class BuildProcess {
  readonly bed: Bed;
  /** Along the recoater's stroke. */
  readonly lanes: Lanes;
  readonly blade: Blade;
  readonly spreader: Spreader;
  readonly collisions: Collisions;
  readonly parts: ReadonlyMap<number, Part>;
  readonly #gas: Lanes;
  readonly #debris: Debris;
  readonly #laser: Laser;
  readonly #seed: number;

  constructor(plan: Plan, seed: number, planes: PixelArrayPool) {
    const { machine, grid, layerUm, parts } = plan;
    this.#seed = seed;
    this.bed = new Bed(grid, layerUm, planes);
    this.lanes = new Lanes(grid, machine.recoater.direction);
    this.#gas = new Lanes(grid, machine.gasFlow);
    this.blade = new Blade(machine.recoater.blade);
    this.parts = new Map(parts.map((part) => [part.id, new Part(part, LiftDemand.onBed(plan, part))]));
    this.spreader = new Spreader(this.bed, this.lanes, seed, planes);
    this.#debris = new Debris(this.bed, seed);
    this.#laser = new Laser(this.bed, planes);
    this.collisions = new Collisions(this.bed, this.blade, this.#laser.anchorage, this.parts, seed);
  }

  /** The first attempt at a layer lowers the plate. Returns whether the recoater jammed. */
  spread(layer: number, attempt: number, dose: number, faults: readonly Fault[]): boolean {
    const { bed, blade, collisions } = this;
    const dropUm = attempt === 1 ? bed.layerUm : 0;
    const { melted } = bed;
    Object.assign(bed, { layer, attempt, phase: "recoat", melted: NOTHING, marks: [], specks: [] });
    const stroke = new Stroke(this.lanes, bed, dose, this.#seed);
    for (const fault of faults) fault.beforeRecoat?.(stroke, blade);
    this.#debris.sweep();
    const isJammed = collisions.strike(stroke, dropUm);
    blade.drawStreaks(stroke);
    this.spreader.spread(stroke, dropUm, melted);
    for (const scar of stroke.scars) this.#debris.scar(scar);
    for (const lump of stroke.lumps) this.#debris.drop(lump);
    collisions.markRaised();
    return isJammed;
  }

  melt(reference: Spans, excluded: ReadonlySet<number>, faults: readonly Fault[]): void {
    const { bed, parts } = this;
    bed.phase = "exposure";
    const exposure: Exposure = { curls: [], plumes: [], parts };
    for (const fault of faults) fault.beforeExposure?.(exposure);
    this.#laser.expose(reference, parts, excluded, exposure.curls);
    throwSpecks(bed, this.#gas, new Random(this.#seed, "specks", bed.layer));
    for (const plume of exposure.plumes) depositSoot(bed, this.#gas, plume);
  }
}
