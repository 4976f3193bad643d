import type { DrillResult, DrillSummary } from "@bedtwin/drills";
import type { ReactNode } from "react";
import { ScoreLabel } from "./score.tsx";
import { bestAttempt, lastTrainee } from "./trainee.ts";

export function DrillList({
  drills,
  results,
}: {
  drills: DrillSummary[];
  results: DrillResult[];
}): ReactNode {
  const trainee = lastTrainee();
  return (
    <div className="column">
      <div className="drill-heading">
        <div>
          <h2>Drills</h2>
          <p className="muted">
            Each attempt is a new build. New to the defects? Read <a href="#/guide">the guide</a> first.
            {trainee && ` The scores are the best of ${trainee}.`}
          </p>
        </div>
        <a className="button" href="#/drills/results">
          Class results
        </a>
      </div>
      <div className="drill-cards">
        {drills.map(({ name, title, brief, kind, minutes }) => {
          const best = bestAttempt(results, trainee, name);
          return (
            <a key={name} className="panel" href={`#/drills/take/${encodeURIComponent(name)}`}>
              <h3>{title}</h3>
              <p className="muted">{brief}</p>
              <footer>
                <span className="muted">
                  {kind === "quiz" ? "Single frames" : "At the machine"} · {minutes} min
                </span>
                {best && <ScoreLabel result={best} />}
              </footer>
            </a>
          );
        })}
      </div>
    </div>
  );
}
