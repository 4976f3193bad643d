import type { DrillResult } from "@bedtwin/drills";
import type { ReactNode } from "react";

export const VERDICTS: Record<DrillResult["verdict"], string> = {
  passed: "Passed",
  failed: "Not passed",
  left: "Left unfinished",
};

/** A tick or a cross as well as a colour. */
export function Tick({ isGood, children }: { isGood: boolean; children?: ReactNode }): ReactNode {
  return (
    <span className={isGood ? "drill-good" : "drill-bad"}>
      {isGood ? "✓" : "✗"} {children}
    </span>
  );
}

export function ScoreLabel({ result: { verdict, score } }: { result: DrillResult }): ReactNode {
  return verdict === "left" ? (
    <span className="muted">left</span>
  ) : (
    <Tick isGood={verdict === "passed"}>{score}</Tick>
  );
}
