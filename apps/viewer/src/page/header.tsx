import type { ReactNode } from "react";

export function Header({ children }: { children?: ReactNode }): ReactNode {
  return (
    <header>
      <h1>bedtwin</h1>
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
