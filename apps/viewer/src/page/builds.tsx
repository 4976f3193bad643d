import type { ReactNode } from "react";
import type { BuildList } from "../server/api.ts";
import { Build } from "./build.tsx";
import { useServer } from "./data/use-server.ts";
import { Header, Notice } from "./header.tsx";

/** The build that the path names, or else the newest. */
export function Builds({ path: [named = "latest"] }: { path: string[] }): ReactNode {
  const { value: list, error } = useServer<BuildList>("builds?limit=1", 750);
  const newest = list?.starting === null ? list.builds[0]?.id : undefined;
  const id = /^\d+$/.test(named) && !list?.starting ? Number(named) : newest;
  if (id !== undefined) return <Build key={id} id={id} />;
  return (
    <>
      <Header />
      {error ? (
        <Notice title="Disconnected">{error} This page keeps trying.</Notice>
      ) : !list ? (
        <Notice title="Loading…" />
      ) : list.starting !== null ? (
        <Notice title="Starting the printer…">The first layer of “{list.starting}” is on its way.</Notice>
      ) : (
        <Notice title="This store has no builds yet">
          Start a <a href="#/new">new build</a>, or run <code>bedtwin run</code> or{" "}
          <code>bedtwin monitor</code> with the same <code>--store</code>. The build appears here as it grows.
        </Notice>
      )}
    </>
  );
}
