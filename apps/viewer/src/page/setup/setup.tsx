import { type ReactNode, useState } from "react";
import type { FileTable, SetupStart } from "../../server/setup/api.ts";
import { post } from "../data/request.ts";
import { useServer } from "../data/use-server.ts";
import { useTask } from "../data/use-task.ts";
import { Notice } from "../header.tsx";
import { navigate } from "../route.ts";
import { useSetupDraft } from "./draft.ts";
import { FileList } from "./file-list.tsx";
import { FrameEditor } from "./frame-editor.tsx";
import { useFileTable, useDebouncedJson } from "./queries.ts";
import { BedStep, FilesStep, RecoaterStep } from "./steps.tsx";
import "./setup.css";
import { VerdictCard } from "./verdict-card.tsx";

/** How many frames get a verdict, besides the one that is shown. */
const SAMPLES = 5;
const SETTING_NAMES: Record<string, string | undefined> = {
  bedMm: "the bed's width",
  recoatAxis: "the recoater's travel",
  phase: "the frames' phase",
};

/** From a folder of frames to a config. */
export function Setup(): ReactNode {
  const { value: start, error } = useServer<SetupStart>("setup");
  return (
    <>
      <header className="masthead">
        <h1>bedtwin</h1>
        <span className="setup-title">Set up {start?.recording}</span>
      </header>
      {start ? <SetupForm start={start} /> : <Notice title={error ?? "Looking at the frames…"} />}
    </>
  );
}

function SetupForm({ start }: { start: SetupStart }): ReactNode {
  const state = useSetupDraft(start);
  const answers = useDebouncedJson(state.answers);
  const listing = useFileTable(answers);
  const table: FileTable = listing.data ?? start.proposals;
  const { files, missing } = table;
  // The middle of a build shows its parts, and no bare plate.
  const [chosen, setShown] = useState(files.length >> 1);
  const shown = Math.min(chosen, files.length - 1);
  const [isSaved, setIsSaved] = useState(false);
  const saving = useTask();
  if (isSaved) return <Saved start={start} />;

  const isReady = listing.data !== undefined && missing.length === 0;
  const spread = Array.from({ length: SAMPLES }, (_, at) =>
    Math.round((at * (files.length - 1)) / (SAMPLES - 1)),
  );
  const wanted = new Intl.ListFormat("en-GB").format(
    missing.map(({ setting }) => SETTING_NAMES[setting] ?? "what the names mean"),
  );
  const problem = listing.error?.message ?? saving.error;
  const save = (): void =>
    saving.run(async () => {
      await post("setup/save", state.answers);
      if (start.opensViewer) navigate("/builds", { replace: true });
      else setIsSaved(true);
    });
  const steps = { start, table, ...state };
  return (
    <main className="setup">
      <FrameEditor {...{ start, files, shown }} onShow={setShown} {...state} />
      <div className="rows steps">
        <BedStep {...steps} />
        <RecoaterStep {...steps} />
        <FilesStep {...steps}>
          <FileList {...{ files, shown }} onShow={setShown} />
        </FilesStep>
      </div>
      <section
        className="samples"
        aria-label="Verdicts"
        title="Each is judged after only the two layers before it"
      >
        {isReady ? (
          <ul>
            {[...new Set(spread)].map((at) => (
              <VerdictCard
                key={files[at].file}
                row={files[at]}
                answers={answers}
                isShown={at === shown}
                onShow={() => setShown(at)}
              />
            ))}
            {!spread.includes(shown) && <ShownVerdict row={files[shown]} answers={answers} />}
          </ul>
        ) : (
          <p className="muted">
            Verdicts on a few frames appear here{wanted && ` once you have given ${wanted}`}.
          </p>
        )}
      </section>
      <footer>
        {problem && (
          <p className="error" role="alert">
            {problem}
          </p>
        )}
        <button onClick={state.reset}>Start again</button>
        <button className="primary" disabled={!isReady || saving.busy} onClick={save}>
          {start.opensViewer ? "Save and judge the folder" : "Save the config"}
        </button>
      </footer>
    </main>
  );
}

/** It waits for the slider to rest. */
function ShownVerdict({ row, answers }: { row: FileTable["files"][number]; answers: string }): ReactNode {
  const rested: typeof row = JSON.parse(useDebouncedJson(row));
  return <VerdictCard row={rested} answers={answers} isShown onShow={() => {}} />;
}

function Saved({ start: { out, recording } }: { start: SetupStart }): ReactNode {
  const quoted = (path: string): string => (/^[\w./\\:-]+$/.test(path) ? path : `"${path}"`);
  return (
    <main className="setup-saved">
      <Notice title={`Saved ${out}`}>
        Every command that reads frames takes it. To judge the whole folder:
        <code>
          bedtwin view {quoted(recording)} --config {quoted(out)}
        </code>
      </Notice>
    </main>
  );
}
