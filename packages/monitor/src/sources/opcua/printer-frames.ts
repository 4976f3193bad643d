import { bytesToSpans, isRefusal, type Outputs } from "@bedtwin/protocol";
import {
  compareMoments,
  type EncodedFrame,
  type FrameFormat,
  type Moment,
  type Phase,
  type Spans,
} from "@bedtwin/scene";
import { crc32 } from "@node-rs/crc32";
import type { PrinterSession } from "./session.ts";

/** One look at the bed, as it came from a printer. */
export interface PrinterFrames extends Moment {
  build: string;
  /** That of its last frame. */
  sequence: number;
  /** One for each lamp, or none if any was lost. `decodeFrame` gives the pixels, or says what is wrong with them. */
  pictures: (EncodedFrame & { lamp: number })[];
  /** What the layer was to melt, without the parts that were excluded by then. */
  reference: Spans;
  /** Why there are no pictures. */
  loss?: string;
}

/** The frame of one moment under one lamp. */
type LampFrame = PrinterFrames & { lamp: number; lampCount: number };
type WireFrame = Outputs<"Monitor.NextFrame">;

/** How long the printer holds a request for a frame, and so how soon a lost one is noticed. */
const WAIT_MS = 500;
const MOST_READS = 3;
const LOST = "never came";

/**
 * Every moment after a sequence number, once and in order, until the build ends. A moment that the printer has gone
 * past may be left out. One that it stands at always comes, if need be as a loss, since it is waiting for the verdict.
 */
export async function* framesAfter(
  session: PrinterSession,
  build: string,
  after: number,
): AsyncGenerator<PrinterFrames, void> {
  const pieces: LampFrame[] = [];
  for (let lampFrame = await lampFrameAfter(session, build, after); lampFrame;) {
    // Asking ahead lets the next frame travel while the caller works on this one.
    const next = lampFrameAfter(session, build, lampFrame.sequence);
    next.catch(() => {});
    if (pieces.length > 0 && compareMoments(pieces[0], lampFrame) !== 0) yield shotOf(pieces.splice(0));
    pieces.push(lampFrame);
    if (Math.max(pieces.length, lampFrame.lamp) >= lampFrame.lampCount) yield shotOf(pieces.splice(0));
    lampFrame = await next;
  }
}

function shotOf(pieces: LampFrame[]): PrinterFrames {
  const { lamp: _, lampCount, ...last } = pieces.at(-1)!;
  const loss =
    pieces.find((lampFrame) => lampFrame.loss)?.loss ?? (pieces.length < lampCount ? LOST : undefined);
  return { ...last, pictures: loss ? [] : pieces.flatMap(({ pictures }) => pictures), loss };
}

/** Undefined once the build has ended. */
async function lampFrameAfter(
  session: PrinterSession,
  build: string,
  after: number,
): Promise<LampFrame | undefined> {
  for (let reads = 0; ;) {
    let frame = await frameAfter(session, after, WAIT_MS);
    if (typeof frame === "string") {
      const status = await session.read("Status");
      if (status.LastFrame <= after && frame === "ended") return undefined;
      if (status.LastFrame <= after) continue;
      // It may have been taken only just now.
      frame = await frameAfter(session, after, 0);
      if (typeof frame === "string") return lostLampFrame(build, status.LastFrame, status, LOST);
    }
    if (frame.Sequence <= after) continue;
    const whole = await completed(session, frame);
    if (whole && crc32(whole.Pixels) === frame.Crc32) return lampFrameOf(whole);
    if (++reads < MOST_READS) continue;
    const lost = lostLampFrame(frame.Build, frame.Sequence, frame, `came damaged ${reads} times`);
    return { ...lost, lamp: frame.Lamp, lampCount: frame.LampCount };
  }
}

async function frameAfter(
  session: PrinterSession,
  After: number,
  WaitMs: number,
): Promise<WireFrame | "none" | "ended"> {
  try {
    return await session.call("Monitor.NextFrame", { After, WaitMs, MaxBytes: 0 });
  } catch (error) {
    if (isRefusal(error, "build-over")) return "ended";
    if (isRefusal(error, "no-frame-yet")) return "none";
    throw error;
  }
}

/** With whatever did not fit in its message. Undefined if the printer has let go of it meanwhile. */
async function completed(session: PrinterSession, frame: WireFrame): Promise<WireFrame | undefined> {
  async function whole(Field: "Pixels" | "Reference", length: number): Promise<Uint8Array> {
    const chunks = [frame[Field]];
    for (let Offset = chunks[0].length; Offset < length; Offset += chunks.at(-1)!.length) {
      const asked = { Sequence: frame.Sequence, Field, Offset, MaxBytes: 0 };
      const { Data } = await session.call("Monitor.ReadChunk", asked);
      if (Data.length === 0) break;
      chunks.push(Data);
    }
    return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  }
  try {
    const Pixels = await whole("Pixels", frame.PixelBytes);
    return { ...frame, Pixels, Reference: await whole("Reference", frame.ReferenceBytes) };
  } catch (error) {
    if (isRefusal(error, "frame-gone")) return undefined;
    throw error;
  }
}

function lampFrameOf(frame: WireFrame): LampFrame {
  const { Lamp: lamp, Width: width, Height: height, Pixels: data } = frame;
  return {
    ...momentFromWire(frame),
    build: frame.Build,
    sequence: frame.Sequence,
    lamp,
    lampCount: frame.LampCount,
    pictures: [{ lamp, format: frame.Format as FrameFormat, width, height, data }],
    reference: bytesToSpans(frame.Reference),
  };
}

function lostLampFrame(build: string, sequence: number, at: WireMoment, loss: string): LampFrame {
  const reference = new Uint16Array();
  return { ...momentFromWire(at), build, sequence, lamp: 1, lampCount: 1, pictures: [], reference, loss };
}

type WireMoment = Pick<WireFrame, "Layer" | "Phase" | "Attempt">;

export function momentFromWire({ Layer, Phase, Attempt }: WireMoment): Moment {
  return { layer: Layer, phase: Phase as Phase, attempt: Attempt };
}
