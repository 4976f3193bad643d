import { lazy, type ReactNode, Suspense } from "react";
import { BuildRoute } from "./build-route.tsx";
import { ErrorBoundary } from "./error-boundary.tsx";
import { Header, Notice } from "./header.tsx";
import { useRoute } from "./route.ts";

const NewBuild = lazy(async () => ({ default: (await import("./twin/new-build.tsx")).NewBuild }));
const Drills = lazy(async () => ({ default: (await import("./drills/drills.tsx")).Drills }));
const Guide = lazy(async () => ({ default: (await import("./drills/guide.tsx")).GuideView }));
const Review = lazy(async () => ({ default: (await import("./review/review.tsx")).ReviewPage }));
const Teach = lazy(async () => ({ default: (await import("./teach/teach.tsx")).TeachPage }));
const Setup = lazy(async () => ({ default: (await import("./setup/setup.tsx")).Setup }));

export function App(): ReactNode {
  const [section = "builds", ...path] = useRoute().path;
  return (
    <ErrorBoundary key={section}>
      {section === "builds" ? (
        <BuildRoute path={path} />
      ) : section === "setup" ? (
        <Suspense>
          <Setup />
        </Suspense>
      ) : (
        <Page section={section} path={path} />
      )}
    </ErrorBoundary>
  );
}

function Page({ section, path }: { section: string; path: string[] }): ReactNode {
  return (
    <>
      <Header />
      <main className="page">
        <Suspense fallback={<Notice title="Loading…" />}>{pageOf(section, path)}</Suspense>
      </main>
    </>
  );
}

function pageOf(section: string, path: string[]): ReactNode {
  switch (section) {
    case "new":
      return <NewBuild />;
    case "review":
      return <Review path={path} />;
    case "teach":
      return <Teach />;
    case "drills":
      return <Drills path={path} />;
    case "guide":
      return <Guide path={path} />;
    default:
      return <Notice title="There is no such page" />;
  }
}
