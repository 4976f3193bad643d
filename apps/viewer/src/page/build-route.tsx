import { type ReactNode, useEffect } from "react";
import type { BuildList } from "../server/api.ts";
import { BuildPage } from "./build-page.tsx";
import { useServer } from "./data/use-server.ts";
import { Header, Notice } from "./header.tsx";
import { navigate, useRoute } from "./route.ts";

/** The build that the path names. `latest`, or no name, leads to the newest. */
export function BuildRoute({ path: [named = "latest"] }: { path: string[] }): ReactNode {
  if (/^\d+$/.test(named)) return <BuildPage key={named} id={Number(named)} />;
  return (
    <>
      <Header />
      {named === "latest" ? (
        <NewestBuild />
      ) : (
        <Notice title="There is no such build">
          Builds go by their numbers. Open <a href="#/builds">the newest</a>.
        </Notice>
      )}
    </>
  );
}

/** Waits for a build, and then puts its number in the address, so that a later build cannot take its place. */
function NewestBuild(): ReactNode {
  const { value: list, error } = useServer<BuildList>("builds?limit=1", 500);
  const id = list?.starting === null ? list.builds[0]?.id : undefined;
  const query = useRoute().query.toString();
  useEffect(() => {
    if (id !== undefined) navigate(`/builds/${id}${query && `?${query}`}`, { replace: true });
  }, [id, query]);
  if (error) return <Notice title="Disconnected">{error} This page keeps trying.</Notice>;
  if (!list || id !== undefined) return <Notice title="Loading…" />;
  if (list.starting !== null)
    return <Notice title="Starting the printer…">The first layer of “{list.starting}” is on its way.</Notice>;
  return (
    <Notice title="This store has no builds yet">
      Start a <a href="#/new">new build</a>, or run <code>bedtwin run</code> or <code>bedtwin monitor</code>{" "}
      with the same <code>--store</code>. The build appears here as it grows.
    </Notice>
  );
}
