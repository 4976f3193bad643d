import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import {
  bitsOf,
  checkConfigFields,
  type Judge,
  loadJudge,
  type NamedFrame,
  openRecording,
  type OpenRecording,
  readSettings,
  type RecordedJob,
  requireSettings,
  type SettingFlags,
} from "@bedtwin/monitor";
import { fileTableOf, proposeSetup, sampleVerdict, writeConfig } from "@bedtwin/monitor/setup";
import { countPixels, type GreyImage, InputError, loadSharp, wholeFrame } from "@bedtwin/scene";
import { HTTPException } from "hono/http-exception";
import pLimit from "p-limit";
import {
  ANSWER_NAMES,
  type FileTable,
  type SampleVerdict,
  type SetupAnswers,
  type SetupStart,
} from "./api.ts";

/** The longer side of the pictures that the page gets. */
const SIDE_PX = { frame: 1600, bed: 480 };

export interface SetupOptions {
  /** A folder of frames, or a Peregrine HDF5 file. */
  recording: string;
  /** What is known already. All of it goes into the config too. */
  flags?: SettingFlags;
  /** The config to write, as YAML or JSON. */
  out: string;
  /** Replace it if it exists. */
  force?: boolean;
  /** Called once the config is written and the page has been told. */
  onSaved?(): void;
}

/** One recording, read under whatever the page has answered so far. */
export class SetupSession {
  readonly #options: SetupOptions;
  /** One request at a time may use the open recording and the model. */
  readonly #inTurn = pLimit(1);
  #open?: { answers: string; recording: OpenRecording };
  #start?: Promise<Omit<SetupStart, "opensViewer">>;
  #judge?: Promise<Judge>;
  #isSaved = false;

  constructor(options: SetupOptions) {
    this.#options = options;
  }

  start(): Promise<Omit<SetupStart, "opensViewer">> {
    return (this.#start ??= this.#inTurn(async () => {
      const { recording, flags = {}, out } = this.#options;
      const settings = await readSettings(flags);
      const proposals = await proposeSetup(recording, settings);
      const given = pickAnswers(settings);
      const { calibration } = settings;
      const isRectified = /\.(h5|hdf5?)$/i.test(recording);
      return {
        recording,
        draftKey: createHash("sha256")
          .update(JSON.stringify([realpathSync(recording), given, proposals.frame]))
          .digest("hex")
          .slice(0, 16),
        out,
        given,
        fixedCorners: (isRectified ? wholeFrame(proposals.frame) : calibration)?.corners.flat(),
        proposals,
      };
    }));
  }

  files(answers: unknown): Promise<FileTable> {
    return this.#with(answers, async (recording) => fileTableOf(recording));
  }

  /** A frame as the camera took it, under the answers that were given last. */
  frame(file: string): Promise<Buffer> {
    return this.#inTurn(async () => {
      const { job, frame } = findFrame(this.#open?.recording ?? (await this.#reopen(undefined)), file);
      const layout = await job.layout();
      if (layout instanceof InputError) throw layout;
      const { picture, fault } = await job.read(frame, bitsOf(job.settings, layout));
      if (!picture.image) throw new InputError("bad-image", `${fault}.`);
      return jpegOf(picture.image, SIDE_PX.frame);
    });
  }

  /** `signal` says that the page no longer wants it, so that it holds up no frame or save behind it. */
  verdict(answers: unknown, file: string, signal: AbortSignal): Promise<SampleVerdict> {
    return this.#with(answers, async (recording) => {
      if (signal.aborted) throw new HTTPException(408, { message: "The page stopped waiting." });
      const { job, frame } = findFrame(recording, file);
      requireSettings([job]);
      const judge = await this.#loadJudge();
      const { beds, result, job: judged } = await sampleVerdict(job, frame, judge);
      const { grid } = judged;
      return {
        judged: result.judged,
        action: result.action,
        reason: result.reason,
        picture:
          beds[0] && `data:image/jpeg;base64,${(await jpegOf(beds[0], SIDE_PX.bed)).toString("base64")}`,
        grid,
        defects: result.defects.map(({ kind, outline }) => ({ kind, outline })),
        metalMm2: countPixels(result.observed) * grid.mmPerPx ** 2,
      };
    });
  }

  /** Refuses answers with which the recording could not be judged. */
  save(answers: unknown): Promise<void> {
    return this.#with(answers, async ({ jobs }) => {
      const { out, force = false } = this.#options;
      requireSettings(jobs);
      await sampleVerdict(jobs[0], jobs[0].frames[0], await this.#loadJudge());
      await writeConfig(out, this.#flagsWith(answers), force || this.#isSaved);
      this.#isSaved = true;
    });
  }

  close(): Promise<void> {
    this.#inTurn.clearQueue();
    return this.#inTurn(() => this.#open?.recording.close());
  }

  #loadJudge(): Promise<Judge> {
    return (this.#judge ??= readSettings(this.#options.flags ?? {}).then(loadJudge));
  }

  #with<T>(answers: unknown, work: (recording: OpenRecording) => Promise<T>): Promise<T> {
    return this.#inTurn(async () => work(await this.#reopen(answers)));
  }

  async #reopen(answers: unknown): Promise<OpenRecording> {
    const flags = this.#flagsWith(answers ?? {});
    const key = JSON.stringify(flags);
    if (this.#open?.answers === key) return this.#open.recording;
    const recording = await openRecording(this.#options.recording, await readSettings(flags));
    this.#open?.recording.close();
    this.#open = { answers: key, recording };
    return recording;
  }

  /** The page may set only what it asks for, and so can name no file. */
  #flagsWith(answers: unknown): SettingFlags {
    return { ...this.#options.flags, ...pickAnswers(checkConfigFields(pickAnswers(Object(answers)))) };
  }
}

function pickAnswers(settings: SetupAnswers): SetupAnswers {
  return Object.fromEntries(
    ANSWER_NAMES.flatMap((name) => (settings[name] === undefined ? [] : [[name, settings[name]]])),
  );
}

function findFrame({ jobs }: OpenRecording, file: string): { job: RecordedJob; frame: NamedFrame } {
  for (const job of jobs) {
    const frame = job.frames.find(({ name }) => name === file);
    if (frame) return { job, frame };
  }
  throw new InputError("no-such-frame", `${file} is not among the frames.`);
}

async function jpegOf({ width, height, data }: GreyImage, sidePx: number): Promise<Buffer> {
  const sharp = await loadSharp();
  return sharp(data, { raw: { width, height, channels: 1 } })
    .resize(sidePx, sidePx, { fit: "inside", withoutEnlargement: true })
    .jpeg({ quality: 85 })
    .toBuffer();
}
