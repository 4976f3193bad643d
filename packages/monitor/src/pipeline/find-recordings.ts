import { InputError, type RecordedFrame, type Recording, type ReferenceImage } from "@bedtwin/scene";
import type { RecordedJob } from "../sources/recorded-job.ts";
import { openRecording, requireSettings } from "../sources/recording.ts";
import type { FrameSettings } from "../sources/settings.ts";
import { newJob } from "./build-job.ts";
import { partsSeen } from "./parts-seen.ts";

interface FindOptions extends FrameSettings {
  onNote?(note: string): void;
}

/** The builds in a recording, by name, each with a function that reads it for a replay. */
export async function findRecordings(
  path: string,
  { onNote, ...settings }: FindOptions = {},
): Promise<Record<string, () => Promise<Recording>>> {
  const { jobs, notes } = await openRecording(path, settings);
  requireSettings(jobs);
  for (const note of notes) onNote?.(note);
  return Object.fromEntries(jobs.map((job) => [job.key || job.name, () => readRecording(job, onNote)]));
}

async function readRecording(recorded: RecordedJob, onNote: FindOptions["onNote"]): Promise<Recording> {
  const layout = await recorded.layout();
  if (layout instanceof InputError) throw layout;
  const images = await referencesOf(recorded, onNote);
  const [sample] = images.values();
  const job = newJob("", recorded, layout, sample);
  const references = new Map(
    [...images].map(([layer, image]) => [layer, recorded.references!.onGrid(image, job.grid)]),
  );
  const { width, height } = layout;
  return {
    ...job,
    layerUm: job.layerUm ?? 0,
    parts: [...references.values()].reduce(partsSeen, images.size > 0 ? job.parts : []),
    references,
    frames: recorded.frames.map((frame): RecordedFrame => {
      const { layer, phase, attempt, lamp } = frame;
      const read: RecordedFrame["read"] = async () => {
        const { format, data, image } = (await recorded.read(frame, job.bits)).picture;
        // A file does not tell a monitor how many of its bits are used, and no client is promised BMP.
        const isConverted = image && (job.bits !== undefined || format === "bmp");
        return isConverted ? { format: "grey", ...image } : { format, width, height, data };
      };
      return { layer, phase, attempt, lamp, bytes: width * height, read };
    }),
  };
}

/** For every layer or for none, since an empty one would tell a monitor that all of that layer's metal is misplaced. */
async function referencesOf(
  { references, frames }: RecordedJob,
  onNote: FindOptions["onNote"],
): Promise<Map<number, ReferenceImage>> {
  const images = new Map<number, ReferenceImage>();
  for (const frame of references ? frames : []) {
    const image = images.get(frame.layer) ?? (await references!.of(frame, frames));
    if (image instanceof InputError) throw image;
    if (!image) {
      onNote?.(
        `${references!.name} has no reference for ${frame.name}, so the job is served without references.`,
      );
      return new Map();
    }
    images.set(frame.layer, image);
  }
  return images;
}
