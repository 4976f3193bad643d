import type { DrillResult, DrillSummary } from "@bedtwin/drills";
import { type ReactNode, useState } from "react";
import { when } from "../words.ts";
import { ScoreLabel } from "./score.tsx";
import { bestAttempt } from "./trainee.ts";
import { signed } from "./words.ts";

/** The CSV has them all. */
const LISTED_ATTEMPTS = 200;

/** The trainer's view: everyone's best in each drill, and then the attempts. */
export function ClassResults({
  drills,
  results,
}: {
  drills: DrillSummary[];
  results: DrillResult[];
}): ReactNode {
  const [picked, setPicked] = useState<string>();
  const trainees = [...new Set(results.map(({ trainee }) => trainee))].sort((a, b) => a.localeCompare(b));
  const names = [...new Set([...drills.map(({ name }) => name), ...results.map(({ drill }) => drill)])];
  const titleOf = (drill: string): string => drills.find(({ name }) => name === drill)?.title ?? drill;
  const attempts = results.filter(({ trainee }) => trainee === (picked ?? trainee)).reverse();

  return (
    <div className="column drill-class">
      <div className="drill-heading">
        <div>
          <h2>Class results</h2>
          <p className="muted">
            {results.length > 0
              ? "Each trainee’s best score; * marks one with the monitor’s help. A score opens its debrief."
              : "Nobody has taken a drill in this store yet."}
          </p>
        </div>
        <a className="button" href="#/drills">
          All drills
        </a>
        {results.length > 0 && (
          <a className="button primary" href="api/drills/results.csv" download>
            Export CSV
          </a>
        )}
      </div>
      {results.length > 0 && (
        <>
          <div className="panel">
            <table aria-label="Best scores">
              <thead>
                <tr>
                  <th>Trainee</th>
                  {names.map((name) => (
                    <th key={name}>{titleOf(name)}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {trainees.map((trainee) => (
                  <tr key={trainee}>
                    <th>
                      <button className="drill-link" onClick={() => setPicked(trainee)}>
                        {trainee}
                      </button>
                    </th>
                    {names.map((name) => (
                      <td key={name}>
                        <Mark result={bestAttempt(results, trainee, name)} />
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
          <div className="drill-heading">
            <h3>
              {attempts.length > LISTED_ATTEMPTS ? `The last ${LISTED_ATTEMPTS} attempts` : "Attempts"}
              {picked && ` of ${picked}`}
            </h3>
            {picked && <button onClick={() => setPicked(undefined)}>Show everyone</button>}
          </div>
          <div className="panel">
            <Attempts results={attempts.slice(0, LISTED_ATTEMPTS)} titleOf={titleOf} />
          </div>
        </>
      )}
    </div>
  );
}

function Mark({ result }: { result?: DrillResult }): ReactNode {
  if (!result) return <span className="muted">·</span>;
  const score = <ScoreLabel result={result} />;
  return result.verdict === "left" ? (
    score
  ) : (
    <a className="drill-mark" href={`#/drills/results/${result.id}`}>
      {score}
      {result.help && "*"}
    </a>
  );
}

function Attempts({
  results,
  titleOf,
}: {
  results: DrillResult[];
  titleOf(drill: string): string;
}): ReactNode {
  return (
    <table aria-label="Attempts">
      <thead>
        <tr>
          <th>Ended</th>
          <th>Trainee</th>
          <th>Drill</th>
          <th>Score</th>
          <th className="number">Parts saved</th>
          <th className="number">Hours saved</th>
          <th>Mistakes</th>
        </tr>
      </thead>
      <tbody>
        {results.map((result) => (
          <tr key={result.id}>
            <td className="muted">{when.format(new Date(result.endedAt))}</td>
            <th>{result.trainee}</th>
            <td>{titleOf(result.drill)}</td>
            <td>
              <Mark result={result} />
            </td>
            <td className="number">{result.partsSaved !== null && signed(result.partsSaved)}</td>
            <td className="number">{result.hoursSaved !== null && signed(result.hoursSaved, 1)}</td>
            <td className="drill-mistakes muted">{result.mistakes}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
