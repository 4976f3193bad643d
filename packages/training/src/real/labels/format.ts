import { InputError, type Size, type Spans } from "@bedtwin/scene";
import type { LabelClass } from "./classes.ts";
import type { LabelFiles } from "./files.ts";

/** One object or class of a frame, in the frame's pixels and under its author's name for it. */
export interface Mark {
  name: string;
  spans: Spans;
  /** It is only the box around the object. */
  isBox?: boolean;
}

export interface LabelledImage {
  path: string;
  isForTesting: boolean;
  marks(size: Size): Promise<Mark[]>;
}

export interface ExportedFrame {
  /** Without an ending. */
  name: string;
  size: Size;
  png: Uint8Array;
  /** Where a format has one class to a pixel, the later object stands. */
  objects: { label: LabelClass; spans: Spans }[];
}

export interface LabelFormat {
  /** Undefined if the files hold no labels of this format. */
  read(files: LabelFiles, note: (text: string) => void): Promise<LabelledImage[] | undefined>;
  /** Each file's content, by its path. */
  write(frames: readonly ExportedFrame[]): Promise<Record<string, Uint8Array | string>>;
}

export function badLabels(message: string): InputError {
  return new InputError("bad-labels", message);
}
