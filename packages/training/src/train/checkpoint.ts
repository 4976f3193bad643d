import { readFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { deserialize, serialize } from "node:v8";
import { InputError } from "@bedtwin/scene";
import { writeWhole } from "./model-file.ts";
import type { TrainerState } from "./trainer.ts";

/** All that a run needs to go on from where it stood. */
export interface Checkpoint {
  /** What the run was started with. Only a run with the same may go on from here. */
  settings: Record<string, string | number>;
  trainer: TrainerState;
  loss: number;
  cpuMinutes: number;
}

export function saveCheckpoint(path: string, checkpoint: Checkpoint): Promise<void> {
  return writeWhole(path, serialize(checkpoint));
}

/** Undefined if there is none. */
export async function loadCheckpoint(
  path: string,
  settings: Checkpoint["settings"],
): Promise<Checkpoint | undefined> {
  let checkpoint: Checkpoint;
  let keys: string[];
  try {
    checkpoint = deserialize(await readFile(path));
    keys = Object.keys(checkpoint.settings);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    const next = "Move it away, or give another --out";
    throw new InputError("bad-checkpoint", `${path} is not a checkpoint that can be read. ${next}.`, {
      cause,
    });
  }
  if (isDeepStrictEqual(checkpoint.settings, settings)) return checkpoint;
  const changes = keys
    .filter((key) => checkpoint.settings[key] !== settings[key])
    .map((key) => `${key} ${checkpoint.settings[key]}, not ${settings[key]}`);
  throw new InputError(
    "other-run",
    `${path} holds an unfinished run with ${changes.join("; ")}. Repeat that run's command to resume it, or delete the file to start afresh.`,
  );
}
