import { type Calibration, number, plural, rawMmPerPx, wholeFrame } from "@bedtwin/scene";
import { isDeepStrictEqual } from "node:util";
import { hasHeights, heightMm } from "./heights.ts";
import { countLayers, firstWatched, type History } from "./history.ts";
import { ending } from "./summary.ts";
import { capital, fileName, PHASE_NAMES, time } from "./words.ts";

type Optional = string | false | null | undefined;

const ORIGINS: Record<string, string> = {
  printer: "The printer",
  file: "The recording's file",
  names: "The files' names",
  frames: "The frames",
  calibration: "The calibration",
  plan: "The plan",
  config: "The config file",
  flag: "The command line",
};

/** What was built, when, and what judged it. */
export function factsOf(history: History): [name: string, value: string][] {
  const { build, setups, phases, layers, recoats, unjudged, recordingName, takenAt, source } = history;
  const { job, startedAt, endedAt, printer } = build;
  const isRecording = recordingName !== undefined;
  const bedMm = [job.grid.width, job.grid.height].map((pixels) => pixels * job.grid.mmPerPx);
  const camera = (view: Calibration): string =>
    `${view.widthPx} × ${view.heightPx} px, ${number(rawMmPerPx({ camera: view, bedMm }), 2)} mm a pixel`;
  const changes = setups.slice(1).map(({ afterLayer }) => afterLayer);
  const facts: [string, Optional][] = [
    ["Machine", job.machine !== "folder" && job.machine],
    ["Run", !isRecording && job.build],
    ["Source", recordingName ?? (history.isSimulated ? "Simulated printer" : source)],
    ["First frame", takenAt ? time(takenAt.first) : isRecording && "Its file gives no time"],
    ["Last frame", takenAt && time(takenAt.last)],
    [isRecording || build.originalId !== null ? "Analysed" : "Started", time(startedAt)],
    ["Ended", !isRecording && build.originalId === null && endedAt && time(endedAt)],
    ["Outcome", !isRecording && `${ending(history)}${printer.reason && `. ${printer.reason}`}`],
    ["Height", hasHeights(history) && `${number(heightMm(history, layers), 2)} mm`],
    [
      "Judged",
      `${number(layers - countLayers(unjudged))} of ${plural(layers - (firstWatched(history) - 1), "layer")}${phases.length > 0 ? `, ${phaseNames(history)}` : ""}`,
    ],
    ["Extra recoats", recoats > 0 && number(recoats)],
    ["Camera", inTurn([...setups, job].map(({ calibration }) => camera(calibration)))],
    [
      "Model",
      inTurn(
        setups.map(
          ({ model }) =>
            fileName(model.name) + (model.sha256 ? ` (SHA-256 ${model.sha256.slice(0, 12)})` : ""),
        ),
      ),
    ],
    [
      "Annotation",
      setups.some(({ model }) => model.annotation) &&
        inTurn(setups.map(({ model }) => model.annotation ?? "tracking")),
    ],
    ["Policy", inTurn(setups.map(({ policy }) => fileName(policy.name)))],
    [
      "Changes",
      changes.length > 0 && `Model, policy or calibration changed after layer ${changes.join(", ")}`,
    ],
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}

/** The settings on which the verdicts depend, and who gave each. */
export function settingsOf(history: History): [name: string, value: string, origin: string][] {
  const { job } = history.build;
  const { grid, calibration, recoatDirection, layerUm, origins, bits, ignore, bedShape } = job;
  const [widthMm, depthMm] = [grid.width, grid.height].map((pixels) => number(pixels * grid.mmPerPx));
  const isWhole = isDeepStrictEqual(
    calibration.corners,
    wholeFrame({ width: calibration.widthPx, height: calibration.heightPx }).corners,
  );
  const corners = calibration.corners.map((corner) => `(${corner.map(Math.round).join(", ")})`).join(" ");
  const settings: [key: string, name: string, value: Optional][] = [
    ["phase", "Frames", capital(phaseNames(history))],
    ["bedMm", "Bed", bedShape === "round" ? `Round, ${widthMm} mm across` : `${widthMm} × ${depthMm} mm`],
    ["corners", "Bed's corners", isWhole ? "The whole frame" : `${corners} px`],
    ["recoatAxis", "Recoater", `${recoatDirection.length > 1 ? "Towards" : "Along"} ${recoatDirection}`],
    ["layerUm", "Layer thickness", layerUm ? `${layerUm} µm` : "Unknown, so there are no heights"],
    ["bits", "Bit depth", bits !== undefined && `${bits} bits`],
    ["ignore", "Zones not judged", Boolean(ignore?.length) && `${ignore!.length}`],
  ];
  const given: Record<string, string | undefined> = origins ?? {};
  // A bedtwin printer states all of them; only a recording or a node map can have been given none.
  const otherwise = origins
    ? "Not given"
    : job.recoatDirection.length > 1 && history.recordingName === undefined
      ? ORIGINS.printer
      : "Not recorded, so it may be a default";
  const rows = settings.flatMap(([key, name, value]): [string, string, string][] =>
    value ? [[name, value, ORIGINS[given[key] ?? ""] ?? otherwise]] : [],
  );
  if (job.reviewedZones) rows.push(["Zones not judged", `${job.reviewedZones.length}`, "Reviewers"]);
  return rows;
}

function phaseNames({ phases }: History): string {
  return phases.map((phase) => PHASE_NAMES[phase]).join(" and ");
}

function inTurn(values: string[]): string {
  return values.filter((value, at) => value !== values[at - 1]).join(", then ");
}
