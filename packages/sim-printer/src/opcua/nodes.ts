import {
  ACTIONS,
  type Inputs,
  type Method,
  type Outputs,
  PHASES,
  type VariableGroup,
  type Variables,
  doseSchema,
  encodeFrame,
  refusal,
  spansToBytes,
} from "@bedtwin/scene";
import { z } from "zod";
import type { Controller } from "../controller.ts";

export type Readers = { [G in VariableGroup]: () => Variables<G> };

/** `client` names the caller's session. */
export type Handlers = {
  [M in Method]: (
    inputs: Inputs<M>,
    client: string,
  ) => keyof Outputs<M> extends never ? void : Outputs<M> | Promise<Outputs<M>>;
};

const MAX_REASON_LENGTH = 1000;
const phaseSchema = z.enum(PHASES);
const actionSchema = z.enum(ACTIONS);

/** Everything that a client can read. It comes from the plan and the controller, never from faults or truth. */
export function readers(controller: Controller): Readers {
  const { cycle } = controller;
  const { name, machine, grid, layerUm, parts } = cycle.simulation.plan;
  return {
    Job: () => ({
      Build: controller.build,
      Name: name,
      Machine: machine.name,
      LayerUm: layerUm,
      LayerCount: cycle.layerCount,
      RecoatDirection: machine.recoater.direction,
      GridWidth: grid.width,
      GridHeight: grid.height,
      MmPerPx: grid.mmPerPx,
      PartIds: parts.map((part) => part.id),
      PartNames: parts.map((part) => part.name),
    }),
    Calibration: () => ({
      WidthPx: machine.camera.widthPx,
      HeightPx: machine.camera.heightPx,
      Corners: machine.camera.corners.flat(),
      Distortion: machine.camera.distortion,
      HigherDistortion: machine.camera.higherDistortion ?? [0, 0],
      AxisOffsetPx: machine.camera.axisOffsetPx ?? [0, 0],
    }),
    Status: () => ({
      State: controller.state,
      Reason: controller.reason,
      Layer: cycle.moment.layer,
      Phase: cycle.moment.phase,
      Attempt: cycle.moment.attempt,
      LayersBuilt: cycle.simulation.layersBuilt,
      ExcludedParts: [...cycle.simulation.excluded],
      AwaitingVerdict: controller.isAwaitingVerdict,
      LastFrame: controller.feed.lastSequence,
    }),
  };
}

/** Everything that a client can call. */
export function handlers(controller: Controller): Handlers {
  const { cycle } = controller;
  const unfinished = (): Controller => {
    if (cycle.outcome) throw refusal("build-over");
    return controller;
  };
  return {
    "Job.Reference": ({ Layer }) => ({
      Spans: spansToBytes(cycle.simulation.reference(checked(z.int().min(1).max(cycle.layerCount), Layer))),
    }),
    "Monitor.Join": ({ ObserveOnly }, client) => ({ After: controller.join(client, ObserveOnly) }),
    "Monitor.NextFrame": async ({ After, WaitMs }, client) => {
      const frame = await controller.nextFrame(client, After, WaitMs);
      const { width, height, format, data } = await encodeFrame(
        frame,
        cycle.simulation.plan.machine.look.sensor,
      );
      return {
        Sequence: frame.sequence,
        Build: controller.build,
        Layer: frame.layer,
        Phase: frame.phase,
        Attempt: frame.attempt,
        Lamp: frame.lamp,
        LampCount: frame.lampCount,
        Width: width,
        Height: height,
        Format: format,
        Pixels: data,
        Reference: spansToBytes(frame.reference),
      };
    },
    "Monitor.Verdict": ({ Build, Layer, Phase, Attempt, Action, Reason }, client) =>
      controller.judge(client, {
        build: Build,
        layer: Layer,
        phase: checked(phaseSchema, Phase),
        attempt: Attempt,
        action: checked(actionSchema, Action),
        reason: Reason.slice(0, MAX_REASON_LENGTH),
      }),
    "Operator.Pause": () => unfinished().pause("The operator paused the build."),
    "Operator.Resume": () => unfinished().resume(),
    "Operator.Abort": () => unfinished().act({ action: "abort" }),
    "Operator.Recoat": () => unfinished().recoat(),
    "Operator.ExcludePart": ({ Part }) => unfinished().act({ action: "exclude-part", part: Part }),
    "Operator.SetDose": ({ Dose }) =>
      unfinished().act({ action: "set-dose", dose: checked(doseSchema, Dose) }),
    "Operator.ReplaceBlade": () => unfinished().act({ action: "replace-blade" }),
  };
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (!result.success) throw refusal("bad-value");
  return result.data;
}
