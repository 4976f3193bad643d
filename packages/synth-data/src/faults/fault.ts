import { type DefectKind, InputError, MAX_PART_ID, type Moment, type Plan, type Point } from "@bedtwin/scene";
import { z } from "zod";
import type { Bed } from "../bed/bed.ts";
import type { Blade } from "../bed/blade.ts";
import type { Lanes } from "../bed/lanes.ts";
import type { Part } from "../bed/part.ts";
import type { Plume } from "../bed/spatter.ts";
import type { EventOrigin, Stroke } from "../bed/stroke.ts";
import type { Curl } from "../bed/warp.ts";
import type { CameraCondition } from "../camera/condition.ts";
import type { Random } from "../random.ts";

/** One pass of the laser. Faults add to it, and then the layer is melted. */
export interface Exposure {
  curls: Curl[];
  plumes: Plume[];
  parts: ReadonlyMap<number, Part>;
}

/** A scripted fault in one build. Its hooks are called in each of its layers. */
export interface Fault {
  layers: FaultLayers;
  beforeRecoat?(stroke: Stroke, blade: Blade): void;
  beforeExposure?(exposure: Exposure): void;
  /** For an effect that the stroke and the exposure have no word for: change the bed, then `disturb` and `mark` it. */
  afterPhase?(bed: Bed): void;
  /** For a fault of the camera: change its condition, and add the fault to that condition's list. */
  beforePhotograph?(camera: CameraCondition, moment: Moment): void;
}

export interface FaultContext {
  plan: Plan;
  lanes: Lanes;
  origin: EventOrigin;
  /** The dose that the scenario starts with. */
  usualDose: number;
  /** A stream for one field that the scenario left out. Stating another field does not change it. */
  draw(field: string): Random;
}

/** Where a drill wants a fault to strike. */
export interface FaultTarget {
  part?: number;
  /** A point well within that part. */
  at?: Point;
  /** Where that point lies across the stroke. */
  acrossMm?: number;
}

/** What drills, campaigns and the viewer need to know of a kind of fault. */
export interface FaultTraits {
  /** What it looks like in a frame. A fault of the camera leaves this out, and is known by its own name. */
  shows?: DefectKind;
  /** For a fault that passes by itself: after about how many layers. 1 makes it a single event. */
  usualLayers?: number;
  /** It is slight at first and gains in every layer, so it needs the rest of the build to show. */
  isGrowing?: boolean;
  /** The fields that make it strike a target. */
  aim?(target: FaultTarget): object;
}

/** A kind of fault: the fields that a scenario may give, and what they do to a build. */
export interface FaultKind<Schema extends z.ZodObject> extends FaultTraits {
  schema: Schema;
  create(spec: z.output<Schema>, context: FaultContext): Fault;
}

export function defineFault<Schema extends z.ZodObject>(kind: FaultKind<Schema>): FaultKind<Schema> {
  return kind;
}

export type FaultLayers = [first: number, last: number];

const layer = z.int().min(1);

/** Every fault takes one of these, or none to have its layers drawn. */
export const timingFields = {
  layer: layer.optional().describe("The one layer that has the fault"),
  layers: z
    .tuple([layer, layer])
    .refine(([first, last]) => first <= last, "the first layer must not come after the last")
    .optional()
    .describe("The first and last layer that have the fault"),
  fromLayer: layer.optional().describe("The first layer of a fault that does not end by itself"),
};
export type Timing = { layer?: number; layers?: FaultLayers; fromLayer?: number };

export const partField = z.int().min(1).max(MAX_PART_ID).optional();
export const positionMm = z.number().min(0).max(2000);
export const sizeMm = z.number().min(0.05).max(2000);

/** The stated layers, or else a start in the middle of the build and a length of up to `longest`. */
export function faultLayersOf(spec: Timing, { plan, draw }: FaultContext, longest: number): FaultLayers {
  if (spec.layers) return spec.layers;
  if (spec.layer) return [spec.layer, spec.layer];
  if (spec.fromLayer) return [spec.fromLayer, Infinity];
  const random = draw("layers");
  const first = Math.ceil(plan.layerCount * random.between(0.1, 0.7));
  return [first, longest === Infinity ? longest : first + random.integer(0, longest - 1)];
}

/** The stated coordinate on one axis of the bed, or else one away from the edges. */
export function placeOn(
  axis: 0 | 1,
  stated: number | undefined,
  { plan, draw }: FaultContext,
  field: string,
): number {
  const extentMm = plan.machine.bedMm[axis];
  if (stated === undefined) return extentMm * draw(`${field}/${axis}`).between(0.1, 0.9);
  if (stated <= extentMm) return stated;
  throw new InputError(
    "fault-off-plate",
    `${plan.name}: a fault's ${field} of ${stated} mm is off the plate; give a value from 0 to ${extentMm}`,
  );
}

/** The lane at `atMm` across the stroke. */
export function laneAt(atMm: number | undefined, context: FaultContext): number {
  const across = placeOn(context.lanes.alongX ? 1 : 0, atMm, context, "atMm");
  return context.lanes.locate([across, across] satisfies Point).lane;
}

/** The stated part, or else one that is still being built when the fault starts. */
export function partOf(
  stated: number | undefined,
  [first]: FaultLayers,
  { plan, draw }: FaultContext,
): number {
  const standing = plan.parts.filter(({ boundsMm }) => boundsMm[1][2] * 1000 > first * plan.layerUm);
  return stated ?? draw("part").pick(standing.length > 0 ? standing : plan.parts).id;
}
