import type { ReactNode } from "react";
import type { MachineDefects } from "../../server/review/api.ts";
import { useServer } from "../data/use-server.ts";
import { Notice } from "../header.tsx";
import { ARROWS, kindName, number, when } from "../words.ts";

/** A map of the bed for each kind of defect, over all the builds of one machine. */
export function MachineMap({ id }: { id: number }): ReactNode {
  const { value, error } = useServer<MachineDefects>(`review/${id}/machine`);
  if (!value) return <Notice title={error ?? "Loading…"} />;
  const { builds, kinds, columns, rows, recoatDirection, zones } = value;
  return (
    <div className="review-tab rows">
      <p className="muted">
        Builds of this machine: {number(builds.length)}. The brighter a place, the more of them had that
        defect there. Dismissed incidents are left out, and added defects count. The front is at the bottom;
        recoater {ARROWS[recoatDirection]}.
      </p>
      {kinds.length === 0 && <p>None of them has a defect.</p>}
      {zones.map(({ id: review, buildId, reviewer, at, note }) => (
        <p key={review}>
          A zone to ignore was marked by {reviewer}, {when.format(new Date(at))}. It can be undone in{" "}
          <a href={`#/review/${buildId}/log`}>the log of #{buildId}</a>.
          {note && <q className="muted">{note}</q>}
        </p>
      ))}
      <div className="bed-maps">
        {kinds.map(({ kind, cells, ...counts }) => {
          const most = Math.max(...cells);
          return (
            <figure key={kind} className="panel">
              <figcaption>
                <h3>{kindName(kind)}</h3>
                <span className="muted">
                  Builds: {counts.builds} of {builds.length}. At the worst place: {most}. Incidents:{" "}
                  {number(counts.incidents)}.
                </span>
              </figcaption>
              <svg
                viewBox={`0 0 ${columns} ${rows}`}
                role="img"
                aria-label={`Where on the bed: ${kindName(kind)}`}
              >
                {cells.map(
                  (count, at) =>
                    count > 0 && (
                      <rect
                        key={at}
                        x={at % columns}
                        y={Math.floor(at / columns)}
                        width={1}
                        height={1}
                        opacity={0.15 + (0.85 * count) / builds.length}
                      >
                        <title>{`${count} of ${builds.length} builds`}</title>
                      </rect>
                    ),
                )}
              </svg>
            </figure>
          );
        })}
      </div>
    </div>
  );
}
