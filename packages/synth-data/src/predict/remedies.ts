import { type Plan, planBuild, type PlannedPart, type PartSpec, type Scenario } from "@bedtwin/scene";
import { assessRisk, type Risk, type RiskAssessment, RISKS } from "./risk.ts";

type SolidPartSpec = Extract<PartSpec, { rotateDeg: number }>;

const TURNS_DEG = [15, 30, 45, 60, 75, 90, 105, 120, 135, 150, 165];
const SUPPORT_ANGLES_DEG = [45, 55];

/** New values for some of a part's fields, and the risk that it has with them. */
export interface Remedy {
  change: Partial<Pick<SolidPartSpec, "rotateDeg" | "supports" | "supportAngleDeg" | "raiseMm">>;
  risk: Risk;
}

/** Tries the usual cures for what threatens a part, and gives the one that lowers its risk most, if any does. */
export async function suggestRemedy(
  scenario: Scenario<unknown>,
  plan: Plan,
  part: PlannedPart,
  { risk, hazard }: RiskAssessment,
): Promise<Remedy | null> {
  const spec = scenario.parts.find(({ id }) => id === part.id);
  if (!hazard || !spec || "references" in spec) return null;
  let best: Remedy | null = null;
  const tried =
    hazard.cause === "thin-wall"
      ? [bestTurn(plan, part, spec)]
      : withOtherSupports(scenario, spec, hazard.cause);
  for await (const remedy of tried) {
    if (RISKS.indexOf(remedy.risk) < RISKS.indexOf(best?.risk ?? risk)) best = remedy;
    if (best?.risk === "low") break;
  }
  return best;
}

/** Of the turns that lower the risk most, the smallest. A part need not be solved again for these. */
function bestTurn(plan: Plan, part: PlannedPart, { rotateDeg }: SolidPartSpec): Remedy {
  const remedies = TURNS_DEG.map((deg) => (deg > 90 ? deg - 180 : deg))
    .sort((a, b) => Math.abs(a) - Math.abs(b))
    .map((deg) => ({ change: { rotateDeg: rotateDeg + deg }, risk: assessRisk(plan, part, deg).risk }));
  return remedies.sort((a, b) => RISKS.indexOf(a.risk) - RISKS.indexOf(b.risk))[0];
}

async function* withOtherSupports(
  scenario: Scenario<unknown>,
  spec: SolidPartSpec,
  cause: "overhang" | "support-peel",
): AsyncGenerator<Remedy> {
  const angles = SUPPORT_ANGLES_DEG.filter((deg) => spec.supports !== "auto" || deg > spec.supportAngleDeg);
  const changes: Remedy["change"][] =
    cause === "overhang"
      ? angles.map((supportAngleDeg) => ({ supports: "auto", supportAngleDeg }))
      : spec.raiseMm > 0
        ? [{ raiseMm: 0 }]
        : [];
  for (const change of changes) {
    const parts = [{ ...spec, ...change }];
    const plan = await planBuild({ ...scenario, parts, background: undefined, faults: [], actions: [] });
    yield { change, risk: assessRisk(plan, plan.parts[0]).risk };
  }
}
