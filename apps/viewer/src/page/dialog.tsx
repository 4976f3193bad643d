import { type ReactNode, useEffect, useId, useRef, useSyncExternalStore } from "react";

interface Props {
  title: string;
  className?: string;
  /** Gets the `value` of the button that sent a `<form method="dialog">`, or "" after Escape. */
  onClose(answer: string): void;
  children: ReactNode;
}

/** Whether any dialog covers the page. */
export function useIsDialogOpen(): boolean {
  return useSyncExternalStore(onDialogToggle, () => document.querySelector("dialog[open]") !== null);
}

function onDialogToggle(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["open"] });
  return () => observer.disconnect();
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, className, onClose, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className={className}
      aria-labelledby={heading}
      onClose={({ currentTarget }) => onClose(currentTarget.returnValue)}
    >
      <h2 id={heading}>{title}</h2>
      {children}
    </dialog>
  );
}
