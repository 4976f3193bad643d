import { InputError, momentOf, type ReferenceImage } from "@bedtwin/scene";
import type { BuildJob } from "../result.ts";
import type { NamedFrame } from "../sources/folder/read-names.ts";
import type { FrameFile } from "../sources/frame-file.ts";
import type { RecordedJob } from "../sources/recorded-job.ts";
import { placeReference, type References } from "../sources/references.ts";
import type { Capture } from "./capture-analyser.ts";

/** One moment of a recording, as it was read. */
export interface ReadMoment {
  /** One for each lamp. */
  files: (NamedFrame & FrameFile)[];
  /** An `InputError` says why it cannot be read. */
  planned?: ReferenceImage | InputError;
}

export async function readMoment(job: RecordedJob, frames: NamedFrame[], bits?: number): Promise<ReadMoment> {
  const [planned, ...files] = await Promise.all([
    job.references?.of(frames[0], job.frames),
    ...frames.map(async (frame) => ({ ...frame, ...(await job.read(frame, bits)) })),
  ]);
  return { files, planned };
}

export function referenceImageOf({ planned }: Pick<ReadMoment, "planned">): ReferenceImage | undefined {
  return planned instanceof InputError ? undefined : planned;
}

/** Call this in layer order, since it numbers the reference's parts. */
export function captureOf(
  { files, planned }: ReadMoment,
  references: References | undefined,
  { grid }: BuildJob,
): Capture {
  const { reference, fault } = placeReference(references, planned, grid);
  return {
    ...momentOf(files[0]),
    pictures: files.map(({ lamp, picture }) => ({ lamp, rectified: false, ...picture })),
    reference,
    fault: files.find((file) => file.fault)?.fault ?? fault,
    takenAt: files[0].takenAt,
  };
}
