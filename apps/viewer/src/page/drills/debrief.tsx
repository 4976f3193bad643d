import type { DrillSummary, FinishedAttempt, QuizDebrief } from "@bedtwin/drills";
import { type ReactNode, useState } from "react";
import { PHASES } from "../words.ts";
import { Bed, Outline } from "./bed.tsx";
import { Tick, VERDICTS } from "./score.tsx";
import { WatchReview } from "./watch-review.tsx";
import { signName } from "./words.ts";

export function DebriefView({
  result,
  debrief,
  drills,
}: FinishedAttempt & { drills: DrillSummary[] }): ReactNode {
  const drill = drills.find(({ name }) => name === result.drill);
  return (
    <div className="drill-screen">
      <div className="drill-bar">
        <h2>{drill?.title ?? result.drill}</h2>
        <strong role="status" aria-label="Result">
          <Tick isGood={debrief.passed}>
            {VERDICTS[result.verdict]}: {debrief.score} of 100
          </Tick>
        </strong>
        <span className="drill-grow muted">
          {result.trainee}, {result.help ? "with" : "without"} the monitor’s help
        </span>
        <a className="button" href="#/drills/results">
          Class results
        </a>
        <a className="button" href="#/drills">
          All drills
        </a>
        {drill && (
          <a className="button primary" href={`#/drills/take/${encodeURIComponent(drill.name)}`}>
            Try again
          </a>
        )}
      </div>
      {debrief.kind === "quiz" ? <QuizReview debrief={debrief} /> : <WatchReview debrief={debrief} />}
    </div>
  );
}

function QuizReview({ debrief }: { debrief: QuizDebrief }): ReactNode {
  const { questions } = debrief;
  const firstWrong = questions.findIndex(({ answer, given }) => answer !== given);
  const [shown, setShown] = useState(Math.max(0, firstWrong));
  const [showsTruth, setShowsTruth] = useState(true);
  const { still, answer } = questions[shown];
  return (
    <div className="drill-single">
      <Bed
        key={shown}
        bed={debrief}
        frame={still}
        title={signName(answer)}
        note={PHASES[still.phase]}
        showsPlan
        defects={showsTruth ? still.defects : []}
      />
      <div className="drill-stack">
        <h3>Your answers</h3>
        <div className="drill-orders">
          {questions.map((question, at) => (
            <button key={at} className="drill-order" aria-pressed={at === shown} onClick={() => setShown(at)}>
              <span>
                <Tick isGood={question.answer === question.given} /> {signName(question.answer)}
              </span>
              {question.answer !== question.given && (
                <span className="muted">you said {signName(question.given)}</span>
              )}
            </button>
          ))}
        </div>
        <Outline of="defect" isOn={showsTruth} onChange={setShowsTruth} />
        <a
          href={`#/guide/${answer}${answer === "nothing" && still.phase === "exposure" ? "-after-exposure" : ""}`}
        >
          “{signName(answer)}” in the guide
        </a>
      </div>
    </div>
  );
}
