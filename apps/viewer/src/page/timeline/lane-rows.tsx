import { memo, type ReactNode } from "react";
import type { LayerRange, Truth } from "../../server/api.ts";
import { gravity, type Lanes, type Stretch } from "../data/lanes.ts";
import { describeEvent, GRADES } from "../truth.tsx";
import { ACTIONS, entriesOf, type Kind, kindName } from "../words.ts";
import { percentAt, type Span, viewBoxOf } from "./span.ts";

const BADGE_PX = 16;

interface Props {
  lanes: Lanes;
  truth?: Truth;
  span: Span;
  onGo(layer: number): void;
}

/** A lane for each kind of finding, and for each kind of true event. */
export function LaneRows({ lanes, truth, span, onGo }: Props): ReactNode {
  const events = truth?.events ?? [];
  const found: Partial<Record<Kind, Stretch[]>> = lanes;
  const kinds = new Set([...entriesOf(found).map(([kind]) => kind), ...events.map(({ kind }) => kind)]);
  return (
    <ul className="lanes" aria-label="Lanes">
      {kinds.size === 0 && <li className="track-row">No findings</li>}
      {[...kinds].map((kind) => (
        <li key={kind} className="track-row">
          <span>{kindName(kind)}</span>
          <div>
            {found[kind] && <Bars stretches={found[kind]} viewBox={viewBoxOf(span)} />}
            {events
              .filter((event) => event.kind === kind)
              .map((event, at, all) => (
                <div
                  key={at}
                  className="event"
                  data-grade={event.grade}
                  style={{
                    left: percentAt(event.firstLayer - 1, span),
                    width: percentAt(
                      span.bottom + Math.min(event.lastLayer, span.top) - event.firstLayer + 1,
                      span,
                    ),
                  }}
                >
                  <button
                    className="badge"
                    style={{
                      left: -BADGE_PX * (1 + Math.min(2, neighboursOf(event, all.slice(0, at), span))),
                    }}
                    title={describeEvent(event)}
                    aria-label={describeEvent(event)}
                    onClick={() => onGo(event.caughtLayer ?? event.firstLayer)}
                  >
                    {GRADES[event.grade].sign}
                  </button>
                </div>
              ))}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** How many of some events begin so near this one that their badges would cover each other. */
function neighboursOf({ firstLayer }: LayerRange, others: LayerRange[], { bottom, top }: Span): number {
  return others.filter((other) => Math.abs(other.firstLayer - firstLayer) < (top - bottom) / 60).length;
}

/** One path for each verdict, with the gravest on top. Its stroke keeps a single layer in sight. */
const Bars = memo(({ stretches, viewBox }: { stretches: Stretch[]; viewBox: string }) => (
  <svg viewBox={viewBox} preserveAspectRatio="none" aria-hidden>
    {entriesOf(ACTIONS).map(([action]) => {
      // Height repeats what colour says.
      const top = 0.75 - 0.25 * gravity(action);
      const boxes = stretches
        .filter((stretch) => stretch.action === action)
        .map(({ firstLayer, lastLayer }) => `M${firstLayer - 1} ${top}H${lastLayer}V1H${firstLayer - 1}Z`);
      return <path key={action} data-action={action} d={boxes.join("")} />;
    })}
  </svg>
));
