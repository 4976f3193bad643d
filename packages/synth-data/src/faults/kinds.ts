import type { Plan, Scenario } from "@bedtwin/scene";
import { z } from "zod";
import type { Lanes } from "../bed/lanes.ts";
import { Random } from "../random.ts";
import { anomaly } from "./anomaly.ts";
import { bumpedMount } from "./bumped-mount.ts";
import { deadLamp } from "./dead-lamp.ts";
import { debris } from "./debris.ts";
import { drift } from "./drift.ts";
import type { Fault, FaultContext, FaultKind, FaultTraits, Timing } from "./fault.ts";
import { foggingWindow } from "./fogging-window.ts";
import { frozenFrame } from "./frozen-frame.ts";
import { hopping } from "./hopping.ts";
import { lostFocus } from "./lost-focus.ts";
import { recoaterInView } from "./recoater-in-view.ts";
import { shortFeed } from "./short-feed.ts";
import { spatter } from "./spatter.ts";
import { streak } from "./streak.ts";
import { warp } from "./warp.ts";

/** A new kind of fault is a file in this folder, named here. */
const OF_PROCESS = [shortFeed, streak, hopping, debris, warp, drift, spatter];
const OF_CAMERA = [deadLamp, foggingWindow, lostFocus, bumpedMount, recoaterInView, frozenFrame];
const KINDS = [...OF_PROCESS, anomaly, ...OF_CAMERA];

/** What a `random` fault draws from. An anomaly is there only when it is asked for by name. */
const FAMILIES = { process: OF_PROCESS, camera: OF_CAMERA, any: [...OF_PROCESS, ...OF_CAMERA] };

type NameOf<Kinds extends FaultKind<z.ZodObject>[]> = z.output<Kinds[number]["schema"]>["kind"];
export type FaultName = NameOf<typeof KINDS>;

/** Faults that spoil the picture, and leave the build as it is. */
export type CameraFault = NameOf<typeof OF_CAMERA>;
export const CAMERA_FAULTS = OF_CAMERA.map(nameOf) as CameraFault[];

export function isCameraFault(kind: string): kind is CameraFault {
  return (CAMERA_FAULTS as string[]).includes(kind);
}

export function traitsOf(name: FaultName): FaultTraits {
  return kindNamed(name);
}

const randomFaults = z.strictObject({
  kind: z.literal("random"),
  count: z.int().min(1).max(1000).default(1).describe("How many faults to draw from the seed"),
  of: z.enum(["process", "camera", "any"]).optional().describe("Which kinds to draw; process by default"),
});

export const faultSchema = z
  .discriminatedUnion("kind", [randomFaults, ...KINDS.map(({ schema }) => schema)])
  .refine((spec) => {
    const { layer, layers, fromLayer } = spec as Timing;
    return [layer, layers, fromLayer].filter(Boolean).length <= 1;
  }, "give only one of layer, layers and fromLayer");
export type FaultSpec = z.output<typeof faultSchema>;

/** Each fault's draws are keyed by what it states, not by its place in the list, so adding one changes no other. */
export function createFaults(scenario: Scenario<FaultSpec>, plan: Plan, lanes: Lanes): Fault[] {
  const seen = new Map<string, number>();
  return scenario.faults.flatMap((spec) => {
    const family = (spec.kind === "random" && spec.of) || "process";
    const drawn = family === "process" ? "random" : `random-${family}`;
    const stated = spec.kind === "random" ? drawn : JSON.stringify(spec);
    return Array.from({ length: spec.kind === "random" ? spec.count : 1 }, () => {
      seen.set(stated, (seen.get(stated) ?? 0) + 1);
      const key = `${stated}/${seen.get(stated)}`;
      const context: FaultContext = {
        plan,
        lanes,
        usualDose: scenario.dose,
        origin: { key, cause: "scripted" },
        draw: (field) => new Random(scenario.seed, "fault", key, field),
      };
      const name = spec.kind === "random" ? nameOf(context.draw("kind").pick(FAMILIES[family])) : spec.kind;
      const kind = kindNamed(name);
      return kind.create(spec.kind === "random" ? kind.schema.parse({ kind: name }) : spec, context);
    });
  });
}

function kindNamed(name: string): FaultKind<z.ZodObject> {
  return KINDS.find((kind) => nameOf(kind) === name)!;
}

function nameOf({ schema }: (typeof KINDS)[number]): string {
  return schema.shape.kind.value;
}
