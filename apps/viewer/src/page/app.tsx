import { lazy, type ReactNode, Suspense } from "react";
import { Builds } from "./builds.tsx";
import { Header, Notice } from "./header.tsx";
import { useRoute } from "./route.ts";

const NewBuild = lazy(async () => ({ default: (await import("./twin/new-build.tsx")).NewBuild }));

export function App(): ReactNode {
  const [section = "builds", ...path] = useRoute().path;
  if (section === "builds") return <Builds path={path} />;
  return (
    <>
      <Header />
      <main className="page">
        <Suspense fallback={<Notice title="Loading…" />}>{pageOf(section)}</Suspense>
      </main>
    </>
  );
}

function pageOf(section: string): ReactNode {
  switch (section) {
    case "new":
      return <NewBuild />;
    default:
      return <Notice title="There is no such page" />;
  }
}
