import { refusal } from "@bedtwin/protocol";
import {
  type Calibration,
  encodeFrame,
  type Frame,
  isSameMoment,
  type Moment,
  type RecordedFrame,
  windowed,
} from "@bedtwin/scene";
import type { LayerCycle } from "./layer-cycle.ts";
import type { Handshake } from "./handshake.ts";

/** A frame after every step, or only when a client asks. */
export const CAMERA_MODES = ["automatic", "triggered"] as const;
export type CameraMode = (typeof CAMERA_MODES)[number];

const LEAST_PX = 16;

type Window = Record<"left" | "top" | "width" | "height", number>;

/** The camera's controls. While a monitor judges they are its alone, since it must know what it is looking at. */
export class CameraControls {
  isOpen = true;
  mode: CameraMode = "automatic";
  readonly #cycle: LayerCycle;
  readonly #handshake: Handshake;
  readonly #onChange: () => void;
  /** The part of the sensor that is read out, if not all. */
  #window?: Window;
  #lastShown: Moment;

  constructor(cycle: LayerCycle, handshake: Handshake, onChange: () => void) {
    this.#cycle = cycle;
    this.#handshake = handshake;
    this.#onChange = onChange;
    this.#lastShown = cycle.moment;
  }

  get calibration(): Calibration {
    const { camera } = this.#cycle.simulation.plan.machine;
    return this.#window ? windowed(camera, this.#window) : camera;
  }

  /** Whether the bed has changed since the last frame. */
  get isBehind(): boolean {
    return !isSameMoment(this.#lastShown, this.#cycle.moment);
  }

  /** Takes the frames that are due without anyone asking. */
  follow(): void {
    const isDue = this.isOpen && this.mode === "automatic" && this.isBehind;
    if (isDue || !this.#cycle.phases.includes(this.#cycle.moment.phase)) this.#shoot();
  }

  set(client: string, settings: Partial<Pick<CameraControls, "isOpen" | "mode">>): void {
    this.#claim(client);
    Object.assign(this, settings);
    this.follow();
    this.#onChange();
  }

  /** Reads out a window in the middle of the sensor from now on. */
  resize(client: string, width: number, height: number): void {
    this.#claim(client);
    const { widthPx, heightPx } = this.#cycle.simulation.plan.machine.camera;
    const isWhole = width === widthPx && height === heightPx;
    const fits = Math.min(width, height) >= LEAST_PX && width <= widthPx && height <= heightPx;
    if (!isWhole && (!fits || this.#cycle.isReplay)) throw refusal("bad-value");
    this.#window = isWhole
      ? undefined
      : { left: (widthPx - width) >> 1, top: (heightPx - height) >> 1, width, height };
    this.#onChange();
  }

  /** Photographs the bed as it is. Returns the sequence number just before the new frames. */
  trigger(client: string): number {
    this.#claim(client);
    if (!this.isOpen) throw refusal("camera-closed");
    const { feed } = this.#handshake;
    const after = feed.lastSequence;
    if (this.#cycle.moment.layer > 0 && !this.#handshake.isFull) this.#shoot();
    if (feed.lastSequence === after) throw refusal("no-frame-yet");
    this.#onChange();
    return after;
  }

  #claim(client: string): void {
    if ((this.#handshake.monitor ?? client) !== client) throw refusal("camera-in-use");
  }

  #shoot(): void {
    this.#lastShown = this.#cycle.moment;
    const frames = this.#cycle.photograph().map((frame) => ("read" in frame ? frame : this.#readOut(frame)));
    this.#handshake.publish(frames, this.#cycle.reference);
  }

  #readOut({ image, samples, ...named }: Frame): RecordedFrame {
    const window = this.#window;
    const { sensor } = this.#cycle.simulation.plan.machine.look;
    const seen = window
      ? {
          image: { width: window.width, height: window.height, data: crop(image.data, image.width, window) },
          samples: samples && crop(samples, image.width, window),
        }
      : { image, samples };
    return {
      ...named,
      bytes: seen.image.data.length * (samples ? 3 : 1),
      read: () => encodeFrame(seen, sensor),
    };
  }
}

function crop<Pixels extends Uint8Array | Uint16Array>(
  pixels: Pixels,
  stride: number,
  { left, top, width, height }: Window,
): Pixels {
  const cropped = new (pixels instanceof Uint16Array ? Uint16Array : Uint8Array)(width * height);
  for (let row = 0; row < height; row++) {
    const first = (top + row) * stride + left;
    cropped.set(pixels.subarray(first, first + width), row * width);
  }
  return cropped as Pixels;
}
