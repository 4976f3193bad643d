import { type InputError, isSameMoment, type Phase } from "@bedtwin/scene";
import type { NamedFrame } from "./folder/read-names.ts";
import type { FrameFile, FrameLayout } from "./frame-file.ts";
import type { References } from "./references.ts";
import type { FrameSettings, MissingSetting, RecordedSettings } from "./settings.ts";

/** One build's recorded frames, wherever they lie. */
export interface RecordedJob {
  name: string;
  /** Tells it from its recording's other jobs. */
  key: string;
  /** In the order of the build. Until `missing` is empty, their layers and phases are only likely. */
  frames: NamedFrame[];
  phases: Phase[];
  /** From one photographed layer to the next. */
  layerStep: number;
  /** The user's, less a plan that is for another job. */
  settings: FrameSettings;
  recorded: RecordedSettings;
  /** What must be answered before its frames are judged. */
  missing: MissingSetting[];
  /** Whether a frame is known to show the bed and no more. */
  isBedOnly: boolean;
  references?: References;
  /** The name of the reference that a frame is paired with. */
  referenceName(frame: NamedFrame): string | undefined;
  /** The path of every file that it is read from. */
  inputs(): string[];
  /** That of the first of these frames, or of its own. An `InputError` says why none can be read. */
  layout(frames?: readonly NamedFrame[]): Promise<FrameLayout | InputError>;
  read(frame: NamedFrame, bits?: number): Promise<FrameFile>;
}

/** The frames of each moment together: one for each lamp. */
export function byMoment(frames: readonly NamedFrame[]): NamedFrame[][] {
  const moments: NamedFrame[][] = [];
  for (const frame of frames) {
    const last = moments.at(-1);
    if (last && isSameMoment(last[0], frame)) last.push(frame);
    else moments.push([frame]);
  }
  return moments;
}

/** The bits of a 16-bit frame that a job's camera uses. */
export function bitsOf({ bits }: FrameSettings, { depth }: FrameLayout): number | undefined {
  return bits ?? depth?.bits;
}
