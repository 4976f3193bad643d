import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { compareMoments, type Moment, type Phase } from "@bedtwin/scene";
import { changedMsOf, folderSource, listImages } from "../folder/listing.ts";
import { compilePattern } from "../folder/name-pattern.ts";
import { decodeOrExplain, fileFrame, type ReadFrame } from "../frame-file.ts";
import type { DueFrames } from "./due-frames.ts";
import type { MappedMachine } from "./machine.ts";
import { type NodeFrames, type NodeMap, phasesOf } from "./node-map.ts";

/** Fetches a moment's picture. Undefined means that it has not come yet, and "gone" that it never will. */
export type FrameFetcher = (
  machine: MappedMachine,
  moment: Moment,
  agenda: DueFrames,
) => Promise<ReadFrame | "gone" | undefined>;

export function framesOf({ frames, countsFrom, phase }: NodeMap): FrameFetcher {
  if ("node" in frames) return nodeFrames(frames);
  return folderFrames(folderSource(frames.folder), frames.pattern, 1 - countsFrom, phasesOf(phase));
}

function nodeFrames({ node, format, width = 0, height = 0 }: NodeFrames): FrameFetcher {
  const idOf = (side: string | number): string | undefined => (typeof side === "string" ? side : undefined);
  const ids = { "frames.width": idOf(width), "frames.height": idOf(height) };
  return async (machine, moment, agenda) => {
    if (!agenda.isPresent(moment)) return "gone";
    const value = await machine.nodes.readLarge("frames.node", node);
    const [values, after] = await Promise.all([machine.nodes.read(ids), machine.read()]);
    // If the machine went on while the picture travelled, nobody can tell which moment it shows.
    if (!value || after?.layer !== moment.layer || after.phase !== moment.phase) return undefined;
    if (!ArrayBuffer.isView(value)) throw machine.nodes.mistake("frames.node", `holds no bytes in ${node}`);
    if (value.byteLength === 0) return undefined;
    const data = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    if (!format) return decodeOrExplain(fileFrame(data));
    const size = {
      width: Number(values["frames.width"] ?? width),
      height: Number(values["frames.height"] ?? height),
    };
    return decodeOrExplain({ format, ...size, data });
  };
}

function folderFrames(folder: string, pattern: string, layerOffset: number, phases: Phase[]): FrameFetcher {
  const parsePath = compilePattern(pattern);
  function newestFirst(): (Moment & { name: string })[] {
    const files = [...listImages(folder)].flatMap(([name, stamp]) => {
      const parsed = parsePath(name, []);
      if (!parsed) return [];
      const moment = {
        layer: Number(parsed.stem) + layerOffset,
        phase: parsed.phase ?? phases[0],
        attempt: 1,
      };
      return { ...moment, name, changedMs: changedMsOf(stamp) };
    });
    return files.sort((a, b) => b.changedMs - a.changedMs || compareMoments(b, a));
  }
  return async (_, moment, { latest }) => {
    // An earlier job may have left files of the same names. This job's are the newest, and rise to the present.
    let later: Moment | undefined;
    try {
      for (const file of newestFirst()) {
        const order = compareMoments(file, { ...moment, attempt: 1 });
        if (order < 0 || compareMoments(file, later ?? latest) > 0) break;
        if (order === 0) return await decodeOrExplain(fileFrame(await readFile(join(folder, file.name))));
        later = file;
      }
    } catch (error) {
      // A share that has dropped, or a file that is locked, is a picture that has not come yet.
      if (error instanceof Error && "syscall" in error) return undefined;
      throw error;
    }
    return later && "gone";
  };
}
