import { isDeepStrictEqual } from "node:util";
import { type Calibration, InputError, type Size, wholeFrame } from "@bedtwin/scene";
import { BedView, parseCorners } from "../rectify/bed-view.ts";
import type { BuildJob } from "../result.ts";
import type { FrameLayout } from "../sources/frame-file.ts";
import { bitsOf, type RecordedJob } from "../sources/recorded-job.ts";
import { type FrameSettings, requireBed } from "../sources/settings.ts";

type Described = Pick<RecordedJob, "name" | "settings" | "recorded">;

/** What a printer would say about a build, put together from its settings and its first frames. */
export function newJob(build: string, described: Described, layout: FrameLayout, reference?: Size): BuildJob {
  const { name, settings, recorded } = described;
  const { recoatDirection, origins } = requireBed(settings, recorded);
  const bits = bitsOf(settings, layout);
  const depthOrigin = layout.depth && { bits: layout.depth.origin };
  return {
    build,
    name,
    machine: "folder",
    grid: viewOf(described, layout, reference).grid,
    layerUm: settings.layerUm ?? recorded.layerUm ?? null,
    layerCount: settings.layerCount ?? 0,
    recoatDirection,
    calibration: calibrationOf(settings, layout),
    parts: settings.plan?.parts.map((part) => ({ id: part.id, name: part.name })) ?? [],
    ...zonesOf(settings),
    ...(bits && { bits }),
    origins: { ...depthOrigin, ...origins },
  };
}

/** How frames of one size show the bed. */
export function viewOf({ settings, recorded }: Described, frame: Size, reference?: Size): BedView {
  const corners = isLocated(settings) ? calibrationOf(settings, frame).corners : undefined;
  return new BedView(
    frame,
    requireBed(settings, recorded).bedMm,
    corners,
    reference,
    settings.calibration,
    settings.bedDepthMm,
  );
}

/** A stored job, under the settings of today. */
export function resumedJob(job: BuildJob, { settings, recorded }: Described): BuildJob {
  return {
    ...job,
    layerCount: settings.layerCount ?? job.layerCount,
    layerUm: settings.layerUm ?? recorded.layerUm ?? job.layerUm,
    calibration: calibrationOf(settings, frameOf(job)),
    origins: { ...job.origins, ...requireBed(settings, recorded).origins },
  };
}

/** Whether results under these settings can follow on from a stored job's. A new calibration of the same bed can. */
export function showsSameBed(job: BuildJob, { settings, recorded }: Described): boolean {
  const { bedMm, recoatDirection } = requireBed(settings, recorded);
  const calibration = calibrationOf(settings, frameOf(job));
  const depthMm = job.grid.height * job.grid.mmPerPx;
  return (
    Math.abs(job.grid.width * job.grid.mmPerPx - bedMm) < 1e-6 &&
    (!settings.corners || Math.abs(depthMm / (settings.bedDepthMm ?? depthMm) - 1) < 0.02) &&
    job.recoatDirection === recoatDirection &&
    (settings.bits ?? job.bits) === job.bits &&
    isDeepStrictEqual(zonesOf(job), zonesOf(settings)) &&
    (settings.calibration
      ? isWholeFrame(job.calibration) === isWholeFrame(calibration)
      : isDeepStrictEqual(job.calibration, calibration))
  );
}

/** Those of the two settings that leave something out. */
export function zonesOf({
  bedShape,
  ignore,
}: Pick<FrameSettings, "bedShape" | "ignore">): Pick<BuildJob, "bedShape" | "ignore"> {
  return { ...(bedShape === "round" && { bedShape }), ...(ignore?.length && { ignore }) };
}

/** Unless someone has said where the bed lies in a frame, the frame may show the chamber around it too. */
export function showsChamber({ settings, isBedOnly }: Pick<RecordedJob, "settings" | "isBedOnly">): boolean {
  return !isLocated(settings) && !isBedOnly;
}

/** Whether a calibration takes the whole frame for the bed. */
export function isWholeFrame(calibration: Calibration): boolean {
  return isDeepStrictEqual(calibration, wholeFrame(frameOf({ calibration })));
}

export function frameOf({ calibration }: Pick<BuildJob, "calibration">): Size {
  return { width: calibration.widthPx, height: calibration.heightPx };
}

function isLocated({ calibration, corners }: FrameSettings): boolean {
  return Boolean(calibration ?? corners);
}

function calibrationOf({ calibration, corners }: FrameSettings, frame: Size): Calibration {
  if (!calibration) return { ...wholeFrame(frame), ...(corners && { corners: parseCorners(corners) }) };
  if (calibration.widthPx === frame.width && calibration.heightPx === frame.height) return calibration;
  const sizes = `${calibration.widthPx}×${calibration.heightPx} pixels, and these have ${frame.width}×${frame.height}`;
  throw new InputError(
    "frame-size",
    `The calibration is for frames of ${sizes}. Use this camera's calibration.`,
  );
}
