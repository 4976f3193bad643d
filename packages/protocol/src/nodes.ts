import { BedtwinError, type Outcome, type Spans } from "@bedtwin/scene";

/** The namespace of every node below. A node's id is its name as a string, such as `s=Status.State`. */
export const PRINTER_NAMESPACE = "urn:bedtwin:printer";

export type PrinterState = "building" | "paused" | Outcome;

/** The OPC UA types in use, with the values that they carry. All are built in, so any client can decode them. */
interface WireValues {
  Boolean: boolean;
  UInt32: number;
  Double: number;
  String: string;
  ByteString: Uint8Array;
  "UInt32[]": number[];
  "Double[]": number[];
  "String[]": string[];
}
export type WireType = keyof WireValues;
export type WireFields = Readonly<Record<string, WireType>>;
export type WireRecord<Fields extends WireFields> = { -readonly [K in keyof Fields]: WireValues[Fields[K]] };

const MOMENT = { Build: "String", Layer: "UInt32", Phase: "String", Attempt: "UInt32" } as const;
const VERDICT = { ...MOMENT, Action: "String", Reason: "String" } as const;

/** Read-only variables, by the object that holds them. */
export const VARIABLES = {
  Job: {
    Build: "String",
    Name: "String",
    Machine: "String",
    LayerUm: "Double",
    FirstLayer: "UInt32",
    LayerCount: "UInt32",
    RecoatDirection: "String",
    GridWidth: "UInt32",
    GridHeight: "UInt32",
    MmPerPx: "Double",
    PartIds: "UInt32[]",
    PartNames: "String[]",
    Phases: "String[]",
    Available: "String[]",
  },
  Plan: { LayerCount: "UInt32", Simulated: "Boolean" },
  Calibration: {
    WidthPx: "UInt32",
    HeightPx: "UInt32",
    Corners: "Double[]",
    Distortion: "Double",
    HigherDistortion: "Double[]",
    AxisOffsetPx: "Double[]",
  },
  Camera: { IsOpen: "Boolean", Mode: "String", Exposure: "Double", WidthPx: "UInt32", HeightPx: "UInt32" },
  Status: {
    State: "String",
    Reason: "String",
    Layer: "UInt32",
    Phase: "String",
    Attempt: "UInt32",
    LayersBuilt: "UInt32",
    ExcludedParts: "UInt32[]",
    AwaitingVerdict: "Boolean",
    LastFrame: "UInt32",
    ActionCount: "UInt32",
    Dose: "Double",
  },
  /** What the operator has done, oldest first. The arrays run side by side. */
  Log: {
    Times: "String[]",
    Layers: "UInt32[]",
    Actions: "String[]",
    Parts: "UInt32[]",
    Doses: "Double[]",
    Exposures: "Double[]",
  },
} as const satisfies Record<string, WireFields>;
export type VariableGroup = keyof typeof VARIABLES;
export type Variables<G extends VariableGroup> = WireRecord<(typeof VARIABLES)[G]>;

/** Methods, named as `Object.Method`. Arguments are in the order of their fields. */
export const METHODS = {
  "Job.Reference": { inputs: { Layer: "UInt32" }, outputs: { Spans: "ByteString" } },
  "Job.Select": { inputs: { Name: "String" }, outputs: { Build: "String" } },
  "Camera.Open": { inputs: {}, outputs: {} },
  "Camera.Close": { inputs: {}, outputs: {} },
  "Camera.Trigger": { inputs: {}, outputs: { After: "UInt32" } },
  "Camera.SetExposure": { inputs: { Exposure: "Double" }, outputs: {} },
  "Camera.SetSize": { inputs: { WidthPx: "UInt32", HeightPx: "UInt32" }, outputs: {} },
  "Camera.SetMode": { inputs: { Mode: "String" }, outputs: {} },
  "Monitor.Join": { inputs: { ObserveOnly: "Boolean" }, outputs: { After: "UInt32", Oldest: "UInt32" } },
  "Monitor.NextFrame": {
    inputs: { After: "UInt32", WaitMs: "UInt32", MaxBytes: "UInt32" },
    outputs: {
      Sequence: "UInt32",
      ...MOMENT,
      Lamp: "UInt32",
      LampCount: "UInt32",
      Width: "UInt32",
      Height: "UInt32",
      Format: "String",
      Pixels: "ByteString",
      Reference: "ByteString",
      PixelBytes: "UInt32",
      ReferenceBytes: "UInt32",
      Crc32: "UInt32",
    },
  },
  "Monitor.ReadChunk": {
    inputs: { Sequence: "UInt32", Field: "String", Offset: "UInt32", MaxBytes: "UInt32" },
    outputs: { Data: "ByteString" },
  },
  "Monitor.Verdict": { inputs: VERDICT, outputs: {} },
  "Monitor.Report": {
    inputs: {
      ...VERDICT,
      Judged: "Boolean",
      Kinds: "String[]",
      Boxes: "Double[]",
      Metal: "ByteString",
      Defects: "ByteString",
    },
    outputs: {},
  },
  "Operator.Order": {
    inputs: { ...MOMENT, Action: "String", Value: "Double", ThenResume: "Boolean" },
    outputs: {},
  },
  "Operator.Pause": { inputs: {}, outputs: {} },
  "Operator.Resume": { inputs: {}, outputs: {} },
  "Operator.Abort": { inputs: {}, outputs: {} },
  "Operator.Recoat": { inputs: {}, outputs: {} },
  "Operator.ExcludePart": { inputs: { Part: "UInt32" }, outputs: {} },
  "Operator.SetDose": { inputs: { Dose: "Double" }, outputs: {} },
  "Operator.ReplaceBlade": { inputs: {}, outputs: {} },
} as const satisfies Record<string, { inputs: WireFields; outputs: WireFields }>;
export type Method = keyof typeof METHODS;
export type Inputs<M extends Method> = WireRecord<(typeof METHODS)[M]["inputs"]>;
export type Outputs<M extends Method> = WireRecord<(typeof METHODS)[M]["outputs"]>;

/** Why a printer refuses a call. Only the status code crosses the wire, so each has its own. */
export const REFUSALS = {
  "build-over": { status: "BadInvalidState", message: "The build has ended." },
  "no-frame-yet": { status: "BadNoData", message: "No frame came in the time allowed. Ask again." },
  "frame-gone": { status: "BadDataUnavailable", message: "The printer does not have that frame any more." },
  "stale-verdict": {
    status: "BadSequenceNumberInvalid",
    message: "The printer is not waiting for a verdict on that frame.",
  },
  "stale-order": {
    status: "BadSequenceNumberUnknown",
    message: "The printer has moved on since that order was given. Look at it again, and then decide.",
  },
  "not-joined": {
    status: "BadNotConnected",
    message: "This client is not the printer's monitor, or it was dropped for its silence. Join again.",
  },
  "monitor-present": {
    status: "BadResourceUnavailable",
    message: "Another monitor already judges this printer. Stop it, or watch with --observe-only.",
  },
  "nothing-to-recoat": {
    status: "BadStateNotActive",
    message: "A layer can be recoated only between its first recoat and its exposure.",
  },
  "unknown-part": { status: "BadNotFound", message: "The job has no part with that id." },
  "unknown-job": { status: "BadNoMatch", message: "The printer offers no job of that name." },
  "job-unusable": {
    status: "BadConfigurationError",
    message: "The printer could not load that job. Its own output says why.",
  },
  "job-running": {
    status: "BadRequestNotAllowed",
    message: "The present build has not ended, or its last frames are still being read.",
  },
  "camera-closed": { status: "BadOutOfService", message: "The camera is closed. Open it first." },
  "camera-in-use": { status: "BadLocked", message: "The camera belongs to the monitor while one judges." },
  "not-allowed": { status: "BadUserAccessDenied", message: "Only an operator may do that." },
  "line-fault": { status: "BadCommunicationError", message: "The printer reports a fault on the line." },
  "bad-value": { status: "BadOutOfRange", message: "The printer does not accept that value." },
} as const;
export type Refusal = keyof typeof REFUSALS;

export function refusal(code: Refusal): BedtwinError {
  return new BedtwinError(code, REFUSALS[code].message);
}

export function isRefusal(error: unknown, code: Refusal): boolean {
  return error instanceof BedtwinError && error.code === code;
}

/** The object that holds a method, and the method's own name. */
export function splitMethod(method: Method): [object: string, name: string] {
  return method.split(".") as [string, string];
}

/** A value as the fields of an OPC UA Variant. Bytes are shared, not copied. */
export function toVariant(
  type: WireType,
  value: unknown,
): { dataType: string; arrayType: "Array" | "Scalar"; value: unknown } {
  const dataType = type.replace("[]", "");
  return {
    dataType,
    arrayType: dataType === type ? "Scalar" : "Array",
    value: ArrayBuffer.isView(value) ? Buffer.from(value.buffer, value.byteOffset, value.byteLength) : value,
  };
}

export function toVariants(fields: WireFields, record: object): ReturnType<typeof toVariant>[] {
  return Object.entries(fields).map(([name, type]) => toVariant(type, record[name as keyof object]));
}

/** The inverse of {@link toVariants}. OPC UA may send an empty string, array or byte string as null. */
export function fromVariants<Fields extends WireFields>(
  fields: Fields,
  variants: readonly { value: unknown }[],
): WireRecord<Fields> {
  const entries = Object.entries(fields).map(([name, type], index) => {
    const { value } = variants[index];
    if (type.endsWith("[]")) return [name, Array.from((value ?? []) as ArrayLike<unknown>)];
    return [name, value ?? (type === "ByteString" ? new Uint8Array() : "")];
  });
  return Object.fromEntries(entries);
}

/** Spans travel as little-endian 16-bit numbers. */
export function spansToBytes(spans: Spans): Uint8Array {
  return new Uint8Array(spans.buffer, spans.byteOffset, spans.byteLength);
}

export function bytesToSpans(bytes: Uint8Array): Spans {
  // The copy aligns the numbers, and lets go of the message that they came in.
  return new Uint16Array(new Uint8Array(bytes).buffer);
}
