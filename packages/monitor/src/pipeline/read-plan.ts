import { bedAreaPx, InputError, type Machine, type Plan, planBuild, readScenario } from "@bedtwin/scene";
import { z } from "zod";
import { MAX_GRID_PX } from "../rectify/bed-view.ts";
import { type FrameSettings, knownBed, MissingSettingsError } from "../sources/settings.ts";

/** The machine's height is not checked, since the job is a real one that a real machine builds. */
const ANY_HEIGHT_MM = 2000;

/** Slices a scenario's parts on the bed that the settings describe. Whatever else the scenario says is dropped unread. */
export async function readPlan(file: string, settings: FrameSettings): Promise<Plan> {
  const scenario = await readScenario(file, z.unknown());
  if (scenario.parts.some((part) => !("references" in part || part.at))) {
    throw new InputError(
      "bad-plan",
      `${file} does not say where each part stands. Give a scenario in which every part has \`at: [x, y]\`.`,
    );
  }
  const { calibration, layerUm = scenario.layerUm } = settings;
  const { bedMm: widthMm, missing } = knownBed(settings);
  if (!widthMm) throw new MissingSettingsError(missing);
  const [across, deep] = calibration?.bedMm ?? [1, 1];
  // As fine as the camera sees the bed.
  const seenPx = calibration && Math.round(Math.sqrt((bedAreaPx(calibration) * across) / deep));
  const machine: Machine = {
    ...scenario.machine,
    bedMm: [widthMm, (widthMm * deep) / across, ANY_HEIGHT_MM],
    gridPx: Math.min(MAX_GRID_PX, seenPx ?? scenario.machine.gridPx),
  };
  return planBuild({ ...scenario, machine, layerUm, background: undefined, faults: [], actions: [] });
}
