import type { ReactNode } from "react";
import type { FindingHeatMap } from "../../server/why/api.ts";
import { IconButton } from "../icon.tsx";
import type { OutlineProjection } from "./projection.ts";
import type { WhyState } from "./use-why.ts";
import "./why.css";

interface ButtonProps {
  asking: WhyState;
  at: number;
  onOpen?(): void;
}

export function WhyButton({ asking: { finding, ask }, at, onOpen }: ButtonProps): ReactNode {
  const isOpen = finding === at;
  const toggle = (): void => {
    ask(isOpen ? undefined : at);
    if (!isOpen) onOpen?.();
  };
  return (
    <button className="ask" title="Show why this was raised" aria-pressed={isOpen} onClick={toggle}>
      Why?
    </button>
  );
}

/** What was measured of a finding, and what the policy made of it. */
export function WhyCard({ asking: { finding, why, heat, ask } }: { asking: WhyState }): ReactNode {
  if (finding === undefined) return null;
  const { summary = why.error ?? "Loading…", source, readings = [], ruling = [], hasHeat } = why.value ?? {};
  return (
    <section className="why" aria-label="Why it was raised" aria-live="polite">
      <header>
        <h2>{summary}</h2>
        <IconButton icon="close" label="Close" onClick={() => ask(undefined)} />
      </header>
      <p>{source}</p>
      {readings.length > 0 && (
        <table>
          <thead>
            <tr>
              <td />
              <th scope="col">Measured</th>
              <th scope="col">Limit</th>
            </tr>
          </thead>
          <tbody>
            {readings.map(({ name, value, limit }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{value}</td>
                <td>{limit}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {ruling.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      {hasHeat && <HeatKey {...heat} />}
    </section>
  );
}

function HeatKey({ value, error }: WhyState["heat"]): ReactNode {
  if (!value) return <footer>{error ? `There is no heat map. ${error}` : "Making the heat map…"}</footer>;
  return (
    <footer>
      <div className="heat-key">
        Weak
        {value.bands.map(({ colour }) => (
          <i key={colour} style={{ background: colour }} />
        ))}
        Strong
      </div>
      {value.caption}
    </footer>
  );
}

export function HeatOverlay({
  heat,
  projection,
}: {
  heat: FindingHeatMap;
  projection: OutlineProjection;
}): ReactNode {
  return (
    <g className="heat">
      {heat.bands.map(({ colour, outline }) => (
        <path key={colour} d={projection.path(outline)} fill={colour} />
      ))}
    </g>
  );
}
