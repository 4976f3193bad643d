import { type Calibration, number, plural, rawMmPerPx } from "@bedtwin/scene";
import { countLayers, heightMm, type History } from "./history.ts";
import { capital, PHASE_NAMES, time } from "./words.ts";

/** How the build ended, in a few words. */
export function ending({ build: { outcome, live, lastLayer, job } }: History): string {
  if (outcome === "completed") return "Completed";
  const how = outcome
    ? capital(outcome)
    : live
      ? "Still running"
      : "Not followed to its end; the record stops";
  return `${how} at layer ${number(lastLayer)} of ${number(Math.max(lastLayer, job.layerCount))}`;
}

/** What was built, when, and what judged it. */
export function factsOf(history: History): [name: string, value: string][] {
  const { build, setups, phases, layers, recoats, unjudged } = history;
  const { job, startedAt, endedAt, printer } = build;
  const judged = layers - countLayers(unjudged);
  const bedMm = [job.grid.width, job.grid.height].map((pixels) => pixels * job.grid.mmPerPx);
  const camera = (view: Calibration): string =>
    `${view.widthPx} × ${view.heightPx} px, ${number(rawMmPerPx({ camera: view, bedMm }), 2)} mm a pixel`;
  const changes = setups.slice(1).map(({ afterLayer }) => afterLayer);
  const each = (values: string[]): string =>
    values.filter((value, at) => value !== values[at - 1]).join(", then ");
  const facts: [string, string | false | null][] = [
    ["Machine", job.machine],
    ["Run", job.build],
    ["Reanalysis", build.originalId !== null && `Of the frames of build ${build.originalId}`],
    ["Source", build.source],
    ["Started", time(startedAt)],
    ["Ended", endedAt && time(endedAt)],
    ["Outcome", `${ending(history)}${printer.reason && `. ${printer.reason}`}`],
    [
      "Layers",
      `${number(layers)} of ${job.layerUm} µm, ${number(heightMm(history, layers), 2)} mm${recoats > 0 ? `; ${plural(recoats, "extra recoat")}` : ""}`,
    ],
    [
      "Judged",
      `${number(judged)} of ${plural(layers, "layer")}${phases.length > 0 ? `, ${phases.map((phase) => PHASE_NAMES[phase]).join(" and ")}` : ""}`,
    ],
    ["Camera", each([...setups, job].map(({ calibration }) => camera(calibration)))],
    [
      "Model",
      each(
        setups.map(
          ({ model }) => model.name + (model.sha256 ? ` (SHA-256 ${model.sha256.slice(0, 12)})` : ""),
        ),
      ),
    ],
    [
      "Annotation",
      setups.some(({ model }) => model.annotation) &&
        each(setups.map(({ model }) => model.annotation ?? "tracking")),
    ],
    ["Policy", each(setups.map(({ policy }) => policy.name))],
    [
      "Changes",
      changes.length > 0 && `Model, policy or calibration changed after layer ${changes.join(", ")}`,
    ],
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}
