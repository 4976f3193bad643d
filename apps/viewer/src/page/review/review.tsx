import { type ReactNode, useEffect } from "react";
import type { BuildReview } from "../../server/review/api.ts";
import { useServer } from "../data/use-server.ts";
import { Notice } from "../header.tsx";
import { BuildList } from "./build-list.tsx";
import { Downloads } from "./downloads.tsx";
import { Incidents } from "./incidents.tsx";
import { BuildLog } from "./log.tsx";
import { MachineMap } from "./machine-map.tsx";
import { Parts } from "./parts.tsx";
import "./review.css";
import { useReviewer } from "./use-reviewer.ts";

const POLL_MS = 2000;

/** `#/review` lists the builds, and `#/review/3/parts` is one tab of a build's review. */
export function ReviewPage({ path: [id, tab = "incidents"] }: { path: string[] }): ReactNode {
  if (id === undefined) return <BuildList />;
  return /^\d+$/.test(id) ? (
    <OneBuild key={id} id={Number(id)} tab={tab} />
  ) : (
    <Notice title="There is no such build" />
  );
}

function OneBuild({ id, tab }: { id: number; tab: string }): ReactNode {
  const { value: build, error } = useServer<BuildReview>(`review/${id}`, POLL_MS);
  if (build) return <Tabs {...{ build, tab, error }} />;
  return <Notice title={error ? "Cannot open this build" : "Loading…"}>{error}</Notice>;
}

function Tabs({ build, tab, error }: { build: BuildReview; tab: string; error?: string }): ReactNode {
  const { id } = build;
  const reviewer = useReviewer(build);
  useEffect(() => {
    document.title = `Review · ${build.name} · bedtwin`;
  }, [build.name]);
  const ownLast = build.log.findLast(({ name }) => name === reviewer.name.trim());
  const unsent = reviewer.unsent.length;
  const progress = (all: { review?: object }[]): string =>
    `${all.filter(({ review }) => review).length}/${all.length}`;
  const tabs: Record<string, [label: string, content: ReactNode]> = {
    incidents: [
      `Incidents ${progress(build.incidents)}`,
      <Incidents key="incidents" {...{ build, reviewer }} />,
    ],
    parts: [`Parts ${progress(build.parts)}`, <Parts key="parts" {...{ build, reviewer }} />],
    log: ["Log", <BuildLog key="log" {...{ build, reviewer }} />],
    machine: ["Machine", <MachineMap key="machine" id={id} />],
    export: ["Report and export", <Downloads key="export" build={build} />],
  };
  return (
    <div className="build-review">
      <header>
        <a href="#/review">All builds</a>
        <h2>
          <a href={`#/builds/${id}`} title="Open this build in 3D">
            #{id} {build.name}
          </a>
        </h2>
        {build.originalId !== null && <span className="muted">Reanalysis of #{build.originalId}</span>}
        <nav aria-label="Review">
          {Object.entries(tabs).map(([name, [label]]) => (
            <a key={name} className="button" href={`#/review/${id}/${name}`} aria-current={name === tab}>
              {label}
            </a>
          ))}
        </nav>
        <label className="row muted">
          Your name
          <input
            id="reviewer-name"
            maxLength={80}
            value={reviewer.name}
            onChange={({ target }) => reviewer.setName(target.value)}
            onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
          />
        </label>
      </header>
      <p className="review-status">
        <span className="error" role="alert">
          {reviewer.error ?? error}
        </span>
        <span className="muted" role="status" aria-label="Your reviews">
          {unsent > 0 ? `Saving ${unsent}…` : ownLast && `Saved: ${ownLast.text}`}
        </span>
      </p>
      {Object.hasOwn(tabs, tab) ? tabs[tab][1] : <Notice title="There is no such page" />}
    </div>
  );
}
