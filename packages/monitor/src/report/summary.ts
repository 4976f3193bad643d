import { few, number, plural } from "@bedtwin/scene";
import { countLayers, firstWatched, type History, type IncidentHistory } from "./history.ts";
import { capital, kindName, range } from "./words.ts";

/** What a reader must know before trusting the rest: each a heading and a sentence. */
export function cautionsOf({
  build: { job, originalId },
  isSimulated,
  recordingName,
}: History): [string, string][] {
  const cautions: ([string, string] | false | undefined)[] = [
    isSimulated && ["Simulated build", "The frames were drawn by a simulator. No real parts were made."],
    job.isObserveOnly && [
      "Observe-only",
      "The machine got no verdicts, so it neither recoated nor paused for them.",
    ],
    recordingName !== undefined && ["Judged from image files", "The monitor had no control of the machine."],
    originalId !== null && [
      "Reanalysis",
      `The frames of build ${originalId} were judged again. The machine never got these verdicts.`,
    ],
  ];
  return cautions.filter((caution) => Array.isArray(caution));
}

/** How the build ended, in a few words. */
export function ending({
  build: { outcome, live, lastLayer, job },
  firstLayer,
  recordingName,
}: History): string {
  const planned = job.plannedLayerCount ?? job.layerCount;
  const at = `at layer ${number(lastLayer)}${planned > lastLayer ? ` of ${number(planned)}` : ""}`;
  if (outcome === "completed") return job.plannedLayerCount ? `Cut short ${at}` : "Completed";
  if (outcome) return `${capital(outcome)} ${at}`;
  if (live) return `Still running, ${at}`;
  if (lastLayer === 0) return "No frames were recorded";
  if (recordingName === undefined) return `The monitor left ${at}, before the build's end`;
  const layers = `${firstLayer === lastLayer ? "layer" : "layers"} ${range(number(firstLayer), number(lastLayer))}`;
  return `A recording of ${layers}${planned > lastLayer ? ` of ${number(planned)}` : ""}`;
}

/** The sentences that follow it. */
export function findingsSummary(history: History): string {
  const { build, incidents, lateAlarms, stoppedBy, unjudged, firstLayer } = history;
  const alarms = incidents.filter(({ action }) => action !== "continue").length + lateAlarms.length;
  const pause = incidents
    .filter(({ pauseLayer }) => pauseLayer)
    .sort((a, b) => a.pauseLayer! - b.pauseLayer!)
    .at(0);
  const blind = countLayers(unjudged) - (firstWatched(history) - 1);
  return [
    stoppedBy &&
      `${build.outcome === "crashed" ? "The likely cause was" : "It was paused for"} ${describe(stoppedBy, history)}.`,
    pause &&
      pause !== stoppedBy &&
      `The monitor first called for a pause at layer ${number(pause.pauseLayer!)}, for ${describe(pause, history)}.`,
    `${alarms > 0 ? `In all, ${plural(alarms, "incident")}` : "No incident"} raised an alarm.`,
    blind > 0 && `${plural(blind, "layer")} could not be judged.`,
    blind === 0 && history.layers > 0 && `Every ${firstLayer > 1 ? "recorded " : ""}layer was judged.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function describe({ id, kind, parts }: IncidentHistory, history: History): string {
  const names = parts.map((part) => {
    const name = history.parts.find((each) => each.id === part)?.name;
    return `part ${part}${name && name.toLowerCase() !== `part ${part}` ? ` (${name})` : ""}`;
  });
  return `incident ${id}: ${kindName(kind).toLowerCase()}${names.length > 0 ? ` on ${few(names, 3)}` : ""}`;
}
