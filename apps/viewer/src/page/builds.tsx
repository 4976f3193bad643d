import type { ReactNode } from "react";
import type { BuildList } from "../server/api.ts";
import { Build } from "./build.tsx";
import { useBuilds } from "./data/use-builds.ts";
import { Header, Notice } from "./header.tsx";
import { navigate } from "./route.ts";
import { STATES } from "./words.ts";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Shows the newest build, until the user picks another. */
export function Builds({ path }: { path: string[] }): ReactNode {
  const { list, error } = useBuilds();
  const picked = Number(path[0]);
  const builds = list?.starting === null ? list.builds : [];
  const shown = builds.find(({ id }) => id === picked) ?? builds[0];
  if (!shown) {
    return (
      <>
        <Header />
        <NoBuild list={list} error={error} />
      </>
    );
  }
  const pick = (id: number): void => navigate(`/builds/${id}`);
  const picker = (
    <select aria-label="Build" value={shown.id} onChange={(event) => pick(Number(event.target.value))}>
      {builds.map(({ id, name, startedAt, state }) => (
        <option key={id} value={id}>
          {name} · {when.format(new Date(startedAt))}
          {id === shown.id ? "" : ` · ${STATES[state]}`}
        </option>
      ))}
    </select>
  );
  return <Build key={`${shown.id} ${shown.startedAt}`} id={shown.id} picker={picker} />;
}

function NoBuild({ list, error }: { list?: BuildList; error?: string }): ReactNode {
  if (error) return <Notice title="Disconnected">{error} This page keeps trying.</Notice>;
  if (!list) return <Notice title="Loading…" />;
  if (list.starting !== null)
    return <Notice title="Starting the printer…">The first layer of “{list.starting}” is on its way.</Notice>;
  return (
    <Notice title="This store has no builds yet">
      Run <code>bedtwin demo</code>, <code>bedtwin run</code> or <code>bedtwin monitor</code> with the same{" "}
      <code>--store</code>, and the build appears here as it grows.
    </Notice>
  );
}
