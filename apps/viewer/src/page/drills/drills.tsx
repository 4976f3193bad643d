import type { DrillResult, DrillSummary, FinishedAttempt } from "@bedtwin/drills";
import { type ReactNode, useState } from "react";
import { Notice } from "../header.tsx";
import { navigate } from "../route.ts";
import { ClassResults } from "./class-results.tsx";
import { DebriefView } from "./debrief.tsx";
import { Fetched } from "./fetched.tsx";
import { DrillList } from "./drill-list.tsx";
import { TakeDrill } from "./take-drill.tsx";
import "./index.css";

/** The list, `take/NAME`, `results` and `results/ID`. */
export function Drills({ path: [section, key] }: { path: string[] }): ReactNode {
  // The store keeps only a debrief's key frames, so the one that has just come is shown from here.
  const [latest, setLatest] = useState<FinishedAttempt>();
  const end = (ending: FinishedAttempt): void => {
    setLatest(ending);
    navigate(`/drills/results/${ending.result.id}`, { replace: true });
  };

  const pageOf = (drills: DrillSummary[]): ReactNode => {
    if (section === "take") {
      const drill = drills.find(({ name }) => name === key);
      return drill ? (
        <TakeDrill key={key} drill={drill} onEnd={end} />
      ) : (
        <Notice title="There is no such drill" />
      );
    }
    if (section === "results" && key) {
      const debrief = (ending: FinishedAttempt): ReactNode => (
        <DebriefView key={key} {...ending} drills={drills} />
      );
      return latest?.result.id === key ? (
        debrief(latest)
      ) : (
        <Fetched path={`drills/results/${key}`}>{debrief}</Fetched>
      );
    }
    const Page = section === "results" ? ClassResults : DrillList;
    return (
      <Fetched key={section} path="drills/results">
        {(results: DrillResult[]) => <Page drills={drills} results={results} />}
      </Fetched>
    );
  };
  return <Fetched path="drills">{pageOf}</Fetched>;
}
