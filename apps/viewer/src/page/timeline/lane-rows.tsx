import { area } from "d3-shape";
import { memo, type ReactNode, useMemo } from "react";
import type { GradedEvent, Truth } from "../../server/api.ts";
import { severity, type TimelineRows, type FindingRange } from "../data/timeline-rows.ts";
import { describeEvent, EVENT_GRADES } from "../truth.tsx";
import { ACTIONS, entriesOf, type Kind, kindName } from "../words.ts";
import { placeBadges } from "./badges.ts";
import { percentAt, type LayerSpan, viewBoxOf } from "./layer-span.ts";

const BADGE_PX = 16;

interface Props {
  lanes: TimelineRows;
  truth?: Truth;
  span: LayerSpan;
  onGo(layer: number): void;
}

/** A lane for each kind of finding, and for each kind of true event. */
export function LaneRows({ lanes, truth, span, onGo }: Props): ReactNode {
  const events = truth?.events ?? [];
  const found: Partial<Record<Kind, FindingRange[]>> = lanes;
  const kinds = new Set([...entriesOf(found).map(([kind]) => kind), ...events.map(({ kind }) => kind)]);
  return (
    <ul className="lanes" aria-label="Lanes">
      {kinds.size === 0 && <li className="track-row">No findings</li>}
      {[...kinds].map((kind) => (
        <li key={kind} className="track-row">
          <span>{kindName(kind)}</span>
          <div>
            {found[kind] && <Bars stretches={found[kind]} viewBox={viewBoxOf(span)} />}
            {truth && <Events {...{ truth, kind, onGo, ...span }} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

type EventsProps = LayerSpan & Pick<Props, "onGo"> & { truth: Truth; kind: Kind };

/** There may be thousands, so they are drawn again only when they or the span change. */
function Events({ truth, kind, bottom, top, onGo }: EventsProps): ReactNode {
  const { boxes, badges } = useMemo(() => {
    const span = { bottom, top };
    const events = truth.events.filter((event) => event.kind === kind);
    const boxOf = ({ grade, firstLayer, lastLayer }: GradedEvent, at: number): ReactNode => {
      const width = percentAt(bottom + Math.min(lastLayer, top) - firstLayer + 1, span);
      return (
        <div
          key={at}
          className="event"
          data-grade={grade}
          style={{ left: percentAt(firstLayer - 1, span), width }}
        />
      );
    };
    return { boxes: events.map(boxOf), badges: [...placeBadges(events, span)] };
  }, [truth, kind, bottom, top]);
  return (
    <>
      {boxes}
      {badges.map(([event, steps], at) => (
        <button
          key={at}
          className="badge"
          data-grade={event.grade}
          style={{ left: percentAt(event.firstLayer - 1, { bottom, top }), marginLeft: -BADGE_PX * steps }}
          title={describeEvent(event)}
          aria-label={describeEvent(event)}
          onClick={() => onGo(event.caughtLayer ?? event.firstLayer)}
        >
          {EVENT_GRADES[event.grade].sign}
        </button>
      ))}
    </>
  );
}

/** One path for each verdict, with the gravest on top. Its stroke keeps a single layer in sight. */
const Bars = memo(({ stretches, viewBox }: { stretches: FindingRange[]; viewBox: string }) => (
  <svg viewBox={viewBox} preserveAspectRatio="none" aria-hidden>
    {entriesOf(ACTIONS).map(([action]) => {
      // A bar's height shows the verdict too, for readers who cannot tell the colours apart.
      const top = 0.75 - 0.25 * severity(action);
      const bar = area<number>((x) => x, 1, top);
      const boxes = stretches
        .filter((stretch) => stretch.action === action)
        .map(({ firstLayer, lastLayer }) => bar([firstLayer - 1, lastLayer]));
      return <path key={action} data-action={action} d={boxes.join("")} />;
    })}
  </svg>
));
