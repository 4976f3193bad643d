import { type Inputs, type Method, type Outputs, refusal, spansToBytes } from "@bedtwin/protocol";
import { doseSchema, exposureSchema, type Order } from "@bedtwin/scene";
import { z } from "zod";
import { CAMERA_MODES } from "../camera-controls.ts";
import type { BuildHost } from "../build-host.ts";
import { answeringOrderOf, parseOrRefuse, seenOf, verdictFromInputs } from "./method-inputs.ts";

export interface Caller {
  /** Names its session. */
  id: string;
  isOperator: boolean;
  /** How much of a frame fits in one answer to it. */
  roomBytes: number;
}

type Handlers = {
  [M in Method]: (
    inputs: Inputs<M>,
    caller: Caller,
  ) => keyof Outputs<M> extends never ? void : Outputs<M> | Promise<Outputs<M>>;
};

/** The rest are for operators. */
export const OBSERVER_METHODS: readonly Method[] = [
  "Job.Reference",
  "Monitor.Join",
  "Monitor.NextFrame",
  "Monitor.ReadChunk",
];

const modeSchema = z.enum(CAMERA_MODES);
const fieldSchema = z.enum(["Pixels", "Reference"]);

/** Everything that a client can call. */
export function handlers(buildHost: BuildHost): Handlers {
  const obey = (order: Order): void => buildHost.controller.obey(order);
  return {
    "Job.Reference"({ Layer }) {
      const { simulation, layerCount } = buildHost.controller.cycle;
      return {
        Spans: spansToBytes(simulation.reference(parseOrRefuse(z.int().min(1).max(layerCount), Layer))),
      };
    },
    "Job.Select": async ({ Name }) => ({ Build: await buildHost.select(Name) }),

    "Camera.Open": (_, { id }) => buildHost.controller.camera.set(id, { isOpen: true }),
    "Camera.Close": (_, { id }) => buildHost.controller.camera.set(id, { isOpen: false }),
    "Camera.Trigger": (_, { id }) => ({ After: buildHost.controller.camera.trigger(id) }),
    "Camera.SetExposure": ({ Exposure }) =>
      obey({ action: "set-exposure", exposure: parseOrRefuse(exposureSchema, Exposure) }),
    "Camera.SetSize": ({ WidthPx, HeightPx }, { id }) =>
      buildHost.controller.camera.resize(id, WidthPx, HeightPx),
    "Camera.SetMode": ({ Mode }, { id }) =>
      buildHost.controller.camera.set(id, { mode: parseOrRefuse(modeSchema, Mode) }),

    "Monitor.Join"({ ObserveOnly }, { id, isOperator }) {
      if (!ObserveOnly && !isOperator) throw refusal("not-allowed");
      const { controller } = buildHost;
      // Joining starts a build that waits, and can hold one up, which the observer's role must not.
      const After = isOperator ? controller.join(id, ObserveOnly) : controller.feed.beforeLatest;
      return { After, Oldest: controller.feed.oldestSequence };
    },
    async "Monitor.NextFrame"({ After, WaitMs, MaxBytes }, caller) {
      const { controller } = buildHost;
      const frame = await controller.nextFrame(caller.id, After, WaitMs);
      const { width, height, format, data, crc } = await frame.picture();
      const reference = spansToBytes(frame.reference);
      const room = roomFor(caller, MaxBytes);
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
        Pixels: data.subarray(0, Math.max(0, room - reference.length)),
        Reference: reference.subarray(0, room),
        PixelBytes: data.length,
        ReferenceBytes: reference.length,
        Crc32: crc,
      };
    },
    async "Monitor.ReadChunk"({ Sequence, Field, Offset, MaxBytes }, caller) {
      const frame = buildHost.controller.feed.frame(Sequence);
      const bytes =
        parseOrRefuse(fieldSchema, Field) === "Pixels"
          ? (await frame.picture()).data
          : spansToBytes(frame.reference);
      if (Offset > bytes.length) throw refusal("bad-value");
      return { Data: bytes.subarray(Offset, Offset + roomFor(caller, MaxBytes)) };
    },
    "Monitor.Verdict": (inputs, { id }) => buildHost.controller.judge(id, verdictFromInputs(inputs)),
    "Monitor.Report"(inputs, { id }) {
      const { controller } = buildHost;
      controller.judge(id, {
        ...verdictFromInputs(inputs),
        seen: seenOf(inputs, controller.cycle.simulation.plan.grid),
      });
    },

    "Operator.Order": (inputs) => buildHost.controller.answer(answeringOrderOf(inputs)),
    "Operator.Pause": () => obey({ action: "pause" }),
    "Operator.Resume": () => obey({ action: "resume" }),
    "Operator.Abort": () => obey({ action: "abort" }),
    "Operator.Recoat": () => obey({ action: "recoat" }),
    "Operator.ExcludePart": ({ Part }) => obey({ action: "exclude-part", part: Part }),
    "Operator.SetDose": ({ Dose }) => obey({ action: "set-dose", dose: parseOrRefuse(doseSchema, Dose) }),
    "Operator.ReplaceBlade": () => obey({ action: "replace-blade" }),
  };
}

function roomFor({ roomBytes }: Caller, maxBytes: number): number {
  return Math.min(roomBytes, maxBytes || Infinity);
}
