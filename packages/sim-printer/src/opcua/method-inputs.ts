import { bytesToSpans, type Inputs, refusal } from "@bedtwin/protocol";
import {
  ACTIONS,
  type Box,
  type Grid,
  orderSchema,
  PHASES,
  SpanReader,
  type Spans,
  SURFACE_DEFECTS,
  type Verdict,
} from "@bedtwin/scene";
import { z } from "zod";
import type { AnsweringOrder } from "../controller.ts";

const MAX_REASON_LENGTH = 1000;
const phaseSchema = z.enum(PHASES);
const actionSchema = z.enum(ACTIONS);
const ORDER_VALUE_FIELDS = new Map([
  ["exclude-part", "part"],
  ["set-dose", "dose"],
  ["set-exposure", "exposure"],
]);
const kindsSchema = z.array(z.enum([...SURFACE_DEFECTS, "deviation"])).max(10_000);

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (!result.success) throw refusal("bad-value");
  return result.data;
}

export function verdictFromInputs({
  Build,
  Layer,
  Phase,
  Attempt,
  Action,
  Reason,
}: Inputs<"Monitor.Verdict">): Verdict {
  return {
    build: Build,
    layer: Layer,
    phase: parseOrRefuse(phaseSchema, Phase),
    attempt: Attempt,
    action: parseOrRefuse(actionSchema, Action),
    reason: Reason.slice(0, MAX_REASON_LENGTH),
  };
}

export function answeringOrderOf(inputs: Inputs<"Operator.Order">): AnsweringOrder {
  const { Build, Layer, Phase, Attempt, Action, Value, ThenResume } = inputs;
  const field = ORDER_VALUE_FIELDS.get(Action);
  return {
    build: Build,
    moment: { layer: Layer, phase: parseOrRefuse(phaseSchema, Phase), attempt: Attempt },
    order: parseOrRefuse(orderSchema, { action: Action, ...(field && { [field]: Value }) }),
    thenResume: ThenResume,
  };
}

export function seenOf(
  { Judged, Kinds, Boxes, Metal, Defects }: Inputs<"Monitor.Report">,
  grid: Grid,
): Verdict["seen"] {
  const kinds = parseOrRefuse(kindsSchema, Kinds);
  if (Boxes.length !== 4 * kinds.length || !Boxes.every(Number.isFinite)) throw refusal("bad-value");
  const findings = kinds.map((kind, index) => {
    const [x0, y0, x1, y1] = Boxes.slice(4 * index, 4 * index + 4);
    if (x1 < x0 || y1 < y0) throw refusal("bad-value");
    return {
      kind,
      box: [
        [x0, y0],
        [x1, y1],
      ] as Box,
    };
  });
  return { judged: Judged, findings, metal: maskOf(Metal, grid), defects: maskOf(Defects, grid) };
}

/** Everything that works on spans counts on their lying in order, apart, and on the grid. */
function maskOf(bytes: Uint8Array, { width, height }: Grid): Spans {
  if (bytes.length % 8 !== 0) throw refusal("bad-value");
  const spans = bytesToSpans(bytes);
  for (let reached = 0, run = new SpanReader(spans); run.next();) {
    const { row, start, end } = run;
    if (row >= height || start >= end || end > width || row * width + start < reached)
      throw refusal("bad-value");
    reached = row * width + end;
  }
  return spans;
}
