import { Component, type ReactNode } from "react";
import { Header, Notice } from "./header.tsx";

/** A section's code is fetched when it is opened. If the server has gone by then, the page would turn blank. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <>
        <Header />
        <Notice title="This page could not be shown">
          Check that the viewer is still running, and reload. <code>{this.state.error.message}</code>
        </Notice>
      </>
    );
  }
}
