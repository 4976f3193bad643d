import type { ReactNode } from "react";
import { useRoute } from "./route.ts";

const SECTIONS = {
  builds: "Builds",
  review: "Review",
  teach: "Teach",
  new: "New build",
  drills: "Drills",
  guide: "Guide",
};

export function Header({ children }: { children?: ReactNode }): ReactNode {
  const [current = "builds", id = ""] = useRoute().path;
  // Between a build and its review, the build stays the same.
  const keepsBuild = (section: string): boolean =>
    section !== current &&
    [section, current].every((each) => ["builds", "review"].includes(each)) &&
    /^\d+$/.test(id);
  return (
    <header className="masthead">
      <h1>bedtwin</h1>
      <nav>
        {Object.entries(SECTIONS).map(([section, name]) => (
          <a
            key={section}
            href={keepsBuild(section) ? `#/${section}/${id}` : `#/${section}`}
            aria-current={section === current ? "page" : undefined}
          >
            {name}
          </a>
        ))}
      </nav>
      {children}
    </header>
  );
}

/** Fills a space that has nothing to show, and says why. */
export function Notice({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="notice" role="status">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}
