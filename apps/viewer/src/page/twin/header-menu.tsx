import { type ReactNode, useId, useState } from "react";

/** A button that opens a panel below the header. The build stays in sight and keeps running. */
export function HeaderMenu({ name, children }: { name: string; children: ReactNode }): ReactNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button className="menu-button" popoverTarget={id} aria-pressed={isOpen}>
        {name}
      </button>
      <section
        id={id}
        popover="auto"
        className="menu panel"
        aria-label={name}
        onBeforeToggle={({ target, currentTarget, newState }) =>
          target === currentTarget && setOpen(newState === "open")
        }
        // The build's own keys must not act while a field is being filled in.
        onKeyDown={(event) => event.stopPropagation()}
      >
        {isOpen && children}
      </section>
    </>
  );
}
