import { type ReactNode, useDeferredValue, useState } from "react";
import type { BuildSummary } from "../server/api.ts";
import { useBuilds } from "./data/use-builds.ts";
import { Dialog } from "./dialog.tsx";
import { Icon } from "./icon.tsx";
import { navigate } from "./route.ts";
import { kindName, number, STATES, when } from "./words.ts";

const MAX_ROWS = 100;
/** The Swedish locale formats dates as ISO 8601 does: 2026-03-14. */
const ISO_DAY = new Intl.DateTimeFormat("sv");
const texts = new WeakMap<BuildSummary, string>();

/** Names the build in view, and opens the list of all. */
export function BuildPicker({ id, name }: { id: number; name: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        className="picker"
        aria-haspopup="dialog"
        title="Open another build"
        onClick={() => setOpen(true)}
      >
        <span className="muted">#{id}</span> <b>{name}</b> <Icon name="open" />
      </button>
      {isOpen && (
        <Dialog title="Builds" className="build-list" onClose={() => setOpen(false)}>
          <BuildSearch current={id} onLeave={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

function BuildSearch({ current, onLeave }: { current: number; onLeave(): void }): ReactNode {
  const { value: builds, error } = useBuilds();
  const [typed, setTyped] = useState("");
  const found = buildsWith(useDeferredValue(typed), builds ?? []);
  const open = (id: number): void => {
    onLeave();
    if (id !== current) navigate(`/builds/${id}`);
  };
  return (
    <>
      <input
        type="search"
        aria-label="Search builds"
        placeholder="Search by name, #number, part, machine, date, state or finding"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || found.length === 0) return;
          event.preventDefault();
          open(found[0].id);
        }}
      />
      <div className="scroller">
        <table>
          <thead>
            <tr>
              <th>Build</th>
              <th>Started</th>
              <th>State</th>
              <th className="number">Layers</th>
              <th>Findings</th>
            </tr>
          </thead>
          <tbody>
            {found.slice(0, MAX_ROWS).map((build) => (
              <Row key={build.id} build={build} isCurrent={build.id === current} onLeave={onLeave} />
            ))}
          </tbody>
        </table>
      </div>
      <form method="dialog" className="actions">
        <span className="muted grow" role="status">
          {error ?? (builds ? countText(found.length, builds.length) : "Loading…")}
        </span>
        <button>Close</button>
      </form>
    </>
  );
}

function Row(props: { build: BuildSummary; isCurrent: boolean; onLeave(): void }): ReactNode {
  const { id, name, startedAt, state, lastLayer, layerCount, kinds } = props.build;
  const findings = kinds.map((kind) => kindName(kind)).join(", ") || "None";
  return (
    <tr aria-current={props.isCurrent}>
      <th>
        <a href={`#/builds/${id}`} title={name} onClick={props.onLeave}>
          <span className="muted">#{id}</span> {name}
        </a>
      </th>
      <td>{when.format(new Date(startedAt))}</td>
      <td data-state={state}>{STATES[state]}</td>
      <td className="number">
        {number(lastLayer)}
        {layerCount > lastLayer && ` of ${number(layerCount)}`}
      </td>
      <td className="muted">{findings}</td>
    </tr>
  );
}

function countText(found: number, all: number): string {
  if (found === 0) return "No build has all of these words.";
  const more = found > MAX_ROWS ? `. The newest ${MAX_ROWS} are listed; type to narrow them.` : "";
  return `${number(found)} of ${number(all)}${more}`;
}

/** Those that have every word that was typed. */
export function buildsWith<Build extends BuildSummary>(typed: string, builds: Build[]): Build[] {
  const words = searchKey(typed).split(/\s+/);
  return builds.filter((build) => words.every((word) => !word || textOf(build).includes(word)));
}

/** All that a build can be found by. */
function textOf(build: BuildSummary): string {
  if (!texts.has(build)) {
    const { id, name, machine, startedAt, state, partNames, kinds } = build;
    const dates = [when, ISO_DAY].map((format) => format.format(new Date(startedAt)));
    const findings = kinds.flatMap((kind) => [kind, kindName(kind)]);
    texts.set(
      build,
      searchKey([`#${id}`, name, machine, ...dates, STATES[state], ...partNames, ...findings].join(" ")),
    );
  }
  return texts.get(build)!;
}

function searchKey(text: string): string {
  return text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
}
