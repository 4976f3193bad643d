import { isDeepStrictEqual } from "node:util";
import { type Calibration, InputError, type Size, wholeFrame } from "@bedtwin/scene";
import { BedView, cornersOf } from "../rectify/bed-view.ts";
import type { BuildJob } from "../result.ts";
import type { NamedJob } from "../sources/folder/naming.ts";
import { bedOf, FOLDER_DEFAULTS, type FolderSettings } from "../sources/folder/settings.ts";

type Named = Pick<NamedJob, "name" | "layerUm">;

/** What a printer would say about a build, made up from a folder's first frame and the user's settings. */
export function newJob(
  build: string,
  named: Named,
  settings: FolderSettings,
  frame: Size,
  reference?: Size,
): BuildJob {
  const calibration = calibrationOf(settings, frame);
  const corners = isLocated(settings) ? calibration.corners : undefined;
  const { bedMm, recoatDirection } = bedOf(settings);
  return {
    build,
    name: named.name,
    machine: "folder",
    grid: new BedView(frame, bedMm, corners, reference, settings.calibration).grid,
    layerUm: named.layerUm ?? FOLDER_DEFAULTS.layerUm,
    layerCount: settings.layerCount ?? 0,
    recoatDirection,
    calibration,
    parts: settings.plan?.parts.map(({ id, name }) => ({ id, name })) ?? [],
  };
}

/** A stored job, under the settings of today. */
export function resumedJob(job: BuildJob, named: Named, settings: FolderSettings): BuildJob {
  const { layerCount = job.layerCount } = settings;
  return {
    ...job,
    layerCount,
    layerUm: named.layerUm ?? job.layerUm,
    calibration: calibrationOf(settings, frameOf(job)),
  };
}

/** Whether results under these settings can follow on from a stored job's. A new calibration of the same bed can. */
export function showsSameBed(job: BuildJob, settings: FolderSettings): boolean {
  const { bedMm, recoatDirection } = bedOf(settings);
  return (
    Math.abs(job.grid.width * job.grid.mmPerPx - bedMm) < 1e-6 &&
    job.recoatDirection === recoatDirection &&
    isWhole(job.calibration) === isWhole(calibrationOf(settings, frameOf(job)))
  );
}

/** Whether the user has said where the bed lies in a frame. */
export function isLocated({ calibration, corners }: FolderSettings): boolean {
  return Boolean(calibration ?? corners);
}

function calibrationOf({ calibration, corners }: FolderSettings, frame: Size): Calibration {
  if (!calibration) return { ...wholeFrame(frame), ...(corners && { corners: cornersOf(corners) }) };
  if (calibration.widthPx === frame.width && calibration.heightPx === frame.height) return calibration;
  const sizes = `${calibration.widthPx}×${calibration.heightPx} pixels, and the folder's have ${frame.width}×${frame.height}`;
  throw new InputError(
    "frame-size",
    `The calibration is for frames of ${sizes}. Use this camera's calibration.`,
  );
}

function frameOf({ calibration }: BuildJob): Size {
  return { width: calibration.widthPx, height: calibration.heightPx };
}

/** Whether a calibration takes the whole frame for the bed. */
export function isWhole(calibration: Calibration): boolean {
  return isDeepStrictEqual(
    calibration,
    wholeFrame({ width: calibration.widthPx, height: calibration.heightPx }),
  );
}
