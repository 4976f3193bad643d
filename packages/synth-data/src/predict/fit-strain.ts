import { type Alloy, alloyOf, InputError, mean, planBuild, type Scenario, sumBy } from "@bedtwin/scene";
import { riseAtMm, solveDistortion } from "../mechanics/distortion.ts";
import { isolate } from "../mechanics/part-coordinates.ts";
import { voxelise } from "../mechanics/voxels.ts";
import { distortionVoxels, type VoxelChoice } from "./distorted-part.ts";

/** Lengths run along the part's own x, from its low end, which is the free one. */
export interface Cantilever extends VoxelChoice {
  /** How far it was cut from the plate. */
  cutMm: number;
  /** How far its top rose at one place or more. */
  rises: { xMm: number; riseMm: number }[];
}

export interface StrainFit {
  /** The scenario's alloy with the fitted strain. */
  alloy: Alloy;
  rises: { xMm: number; riseMm: number; fittedMm: number }[];
  /** Of the differences. It is 0 for a single measurement, which checks nothing. */
  rmsMm: number;
  voxelMm: number;
  notes: string[];
}

/** A strain outside this range comes from a wrong unit or cut, not from an alloy. */
const LIKELY_STRAINS = [2e-4, 0.05];

/** Fits the inherent strain, by least squares, to a cantilever that is the scenario's only part. */
export async function fitStrain(scenario: Scenario<unknown>, cantilever: Cantilever): Promise<StrainFit> {
  const { cutMm, rises } = cantilever;
  const plan = await planBuild(scenario);
  if (plan.parts.length > 1)
    throw badCantilever(`The scenario has ${plan.parts.length} parts; give the cantilever alone.`);
  const part = isolate(plan, plan.parts[0]);
  const length = `${Number(part.sizeMm[0].toFixed(2))} mm long in x`;
  if (cutMm >= part.sizeMm[0])
    throw badCantilever(
      `A cut of ${cutMm} mm frees the whole part, which is ${length}; leave one end on the plate.`,
    );
  const outside = rises.find(({ xMm }) => xMm < 0 || xMm > part.sizeMm[0]);
  if (outside)
    throw badCantilever(`${outside.xMm} mm is off the part, which is ${length}; measure from its free end.`);

  const given = alloyOf(plan.material);
  const { voxelMm, notes } = distortionVoxels(part, plan.grid.mmPerPx, cantilever);
  const distortion = solveDistortion(voxelise(part, voxelMm), given, { cutToMm: cutMm });
  const solved = rises.map((rise) => ({ ...rise, fittedMm: riseAtMm(distortion, rise.xMm) }));
  const scale = sumBy(solved, (at) => at.fittedMm * at.riseMm) / sumBy(solved, (at) => at.fittedMm ** 2);
  const strain = Number((scale * given.strain).toPrecision(4));
  if (!(-strain >= LIKELY_STRAINS[0] && -strain <= LIKELY_STRAINS[1])) {
    const check = "Check that they are in millimetres, and that the free end is the part's low end in x.";
    throw badCantilever(`These rises would need a strain of ${strain}, which no alloy has. ${check}`);
  }
  const fitted = solved.map((at) => ({ ...at, fittedMm: scale * at.fittedMm }));
  const rmsMm = Math.sqrt(mean(fitted.map((at) => (at.fittedMm - at.riseMm) ** 2)));
  return { alloy: { ...given, strain }, rises: fitted, rmsMm, voxelMm, notes: [...plan.notes, ...notes] };
}

function badCantilever(message: string): InputError {
  return new InputError("bad-cantilever", message);
}
