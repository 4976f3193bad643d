import { join } from "node:path";
import { commandLine, type Machine } from "@bedtwin/scene";
import type { CalibrationRendering, Rendering } from "@bedtwin/synth-data";

export function renderingText(
  { moments, view, calibration }: Rendering,
  folder: string,
  machine: Machine,
): string {
  const frames = moments.flatMap((moment) => moment.frames).length;
  const [first, last] = [moments[0].layer, moments.at(-1)!.layer];
  const faults = new Set(
    moments.flatMap(({ defects, cameraFaults }) => [...defects.map(({ kind }) => kind), ...cameraFaults]),
  );
  const bed = ["--bed-mm", machine.bedMm[0], "--recoat-axis", machine.recoater.direction[1]];
  const corners = view === "raw" ? ["--corners", calibration.corners.join()] : [];
  const inspect = (phase: string, ...more: string[]): string =>
    `  ${commandLine("inspect", join(folder, phase), "--phase", phase, ...more, ...bed, ...corners)}`;
  return [
    `Wrote ${frames} ${view} frames of ${first === last ? `layer ${first}` : `layers ${first}-${last}`} to ${folder}.`,
    `Faults: ${[...faults].join(", ") || "none"}. Masks are in labels, and render.json lists every file.`,
    "Analyse them with:",
    inspect("recoat"),
    inspect("exposure", "--reference", join(folder, "references")),
  ].join("\n");
}

export function calibrationText({ boards, bedMm }: CalibrationRendering, folder: string): string {
  return [
    `Wrote ${boards.length} photos of a dot board and one of the plate to ${folder}. Calibrate from them with:`,
    `  ${commandLine("calibrate", folder, "--bed-mm", [...new Set(bedMm)].join(), "--out", "camera.yaml")}`,
  ].join("\n");
}
