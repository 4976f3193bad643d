import type { DrillResult } from "@bedtwin/drills";

const KEY = "bedtwin-trainee";

/** The name that was last given in this browser. */
export function lastTrainee(): string {
  return localStorage.getItem(KEY) ?? "";
}

export function rememberTrainee(name: string): void {
  localStorage.setItem(KEY, name);
}

/** A trainee's best attempt. A pass without the monitor's help ranks above any attempt with it. */
export function bestAttempt(results: DrillResult[], trainee: string, drill: string): DrillResult | undefined {
  const rank = ({ verdict, help, score }: DrillResult): number =>
    (verdict === "passed" && !help ? 1000 : 0) + (score ?? -1);
  return results
    .filter((result) => result.trainee === trainee && result.drill === drill)
    .sort((a, b) => rank(b) - rank(a))[0];
}
