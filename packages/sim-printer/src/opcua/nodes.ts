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
  const { cycle, log } = controller;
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
      ActionCount: log.length,
    }),
    Log: () => ({
      Times: log.map(({ atMs }) => new Date(atMs).toISOString()),
      Layers: log.map(({ layer }) => layer),
      Actions: log.map(({ order }) => order.action),
      Parts: log.map(({ order }) => ("part" in order ? order.part : 0)),
      Doses: log.map(({ order }) => ("dose" in order ? order.dose : 0)),
    }),
  };
}

/** Everything that a client can call. */
export function handlers(controller: Controller): Handlers {
  const { cycle } = controller;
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
    "Operator.Pause": () => controller.obey({ action: "pause" }),
    "Operator.Resume": () => controller.obey({ action: "resume" }),
    "Operator.Abort": () => controller.obey({ action: "abort" }),
    "Operator.Recoat": () => controller.obey({ action: "recoat" }),
    "Operator.ExcludePart": ({ Part }) => controller.obey({ action: "exclude-part", part: Part }),
    "Operator.SetDose": ({ Dose }) =>
      controller.obey({ action: "set-dose", dose: checked(doseSchema, Dose) }),
    "Operator.ReplaceBlade": () => controller.obey({ action: "replace-blade" }),
  };
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (!result.success) throw refusal("bad-value");
  return result.data;
}
