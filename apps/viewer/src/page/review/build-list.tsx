import { type ReactNode, useState } from "react";
import type { ListedBuild } from "../../server/review/api.ts";
import { buildsWith } from "../build-picker.tsx";
import { useServer } from "../data/use-server.ts";
import { Notice } from "../header.tsx";
import { kindName, number, STATES, when } from "../words.ts";

const PAGE_ROWS = 100;
const POLL_MS = 10_000;

/** The builds, newest first, with what each was judged under and how far its review has come. */
export function BuildList(): ReactNode {
  const [limit, setLimit] = useState(PAGE_ROWS);
  const [typed, setTyped] = useState("");
  const newest = useServer<ListedBuild[]>(`review?limit=${limit}`, POLL_MS);
  const all = useServer<ListedBuild[]>(typed ? "review" : null).value ?? newest.value;
  if (!all) return <Notice title={newest.error ?? "Loading…"} />;
  if (all.length === 0) return <Notice title="This store has no builds yet" />;
  const builds = buildsWith(typed, all).slice(0, limit);
  return (
    <div className="review-tab rows">
      <input
        type="search"
        aria-label="Search builds"
        placeholder="Search by name, #number, part, machine, date, state or finding"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <table>
        <thead>
          <tr>
            <th>Build</th>
            <th>Started</th>
            <th>State</th>
            <th className="number">Last layer</th>
            <th>Judged under</th>
            <th>Findings</th>
            <th>Reviewed</th>
          </tr>
        </thead>
        <tbody>
          {builds.map((build) => (
            <tr key={build.id}>
              <th>
                <a href={`#/review/${build.id}`}>
                  #{build.id} {build.name}
                </a>
                <p className="muted">
                  {build.originalId === null ? build.machine : `Reanalysis of #${build.originalId}`}
                </p>
              </th>
              <td className="nowrap">{when.format(new Date(build.startedAt))}</td>
              <td data-state={build.state}>{STATES[build.state]}</td>
              <td className="number">{number(build.lastLayer)}</td>
              <td>
                {build.monitor}
                <p className="muted">
                  {build.settings.map((each) => each.replaceAll(" ", "\u00a0")).join(" · ")}
                </p>
              </td>
              <td>{build.kinds.map((kind) => kindName(kind)).join(", ") || "None"}</td>
              <td className="decision nowrap" data-decision={build.unreviewed === 0 ? "accept" : undefined}>
                {build.incidents > 0 && `${build.incidents - build.unreviewed} of ${build.incidents}`}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {builds.length === 0 && <p className="muted">No build has all of these words.</p>}
      {builds.length === limit && <button onClick={() => setLimit(2 * limit)}>Show older</button>}
    </div>
  );
}
