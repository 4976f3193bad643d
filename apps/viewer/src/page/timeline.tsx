import { memo, type ReactNode, useEffect, useEffectEvent } from "react";
import type { Progress } from "../server/api.ts";
import { gravity, type Lanes, nextFinding, type Stretch } from "./data/lanes.ts";
import { ACTIONS, entriesOf, KINDS, number } from "./words.ts";

interface Props {
  progress: Progress;
  lanes: Lanes;
  layer: number;
  isHeld: boolean;
  /** Without a layer, the view follows the build again. */
  onHold(layer?: number): void;
}

/** The layer slider, with a lane for each kind of finding. */
export function Timeline({ progress, lanes, layer, isHeld, onHold }: Props): ReactNode {
  const { job, lastLayer, live } = progress;
  const layerCount = Math.max(job.layerCount, lastLayer);
  const go = (to?: number): void => {
    if (to !== undefined && lastLayer > 0) onHold(Math.min(Math.max(to, 1), lastLayer));
  };
  const [previous, next] = [nextFinding(lanes, layer, -1), nextFinding(lanes, layer, 1)];

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest("select, dialog"))
      return;
    const step = event.shiftKey ? 10 : 1;
    const targets: Record<string, number | undefined> = {
      ArrowLeft: layer - step,
      ArrowRight: layer + step,
      Home: 1,
      p: previous,
      n: next,
    };
    if (event.key === "End") onHold();
    else if (event.key in targets) go(targets[event.key]);
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  return (
    <section className="timeline" aria-label="Layers">
      <div className="bar">
        <h2>Layer {number(layer)}</h2>
        <span className="height">{number((layer * job.layerUm) / 1000, 2)} mm</span>
        <span className="key">
          {entriesOf(ACTIONS).map(([action, name]) => (
            <span key={action} data-action={action}>
              {name}
            </span>
          ))}
        </span>
        <button title="Previous finding (P)" disabled={previous === undefined} onClick={() => go(previous)}>
          ‹ Finding
        </button>
        <button title="Next finding (N)" disabled={next === undefined} onClick={() => go(next)}>
          Finding ›
        </button>
        <button
          title="Follow the newest layer (End)"
          aria-pressed={!isHeld}
          onClick={() => onHold(isHeld ? undefined : layer)}
        >
          {live ? "Follow live" : "Last layer"}
        </button>
      </div>
      <div className="lanes">
        <ul>
          {entriesOf(lanes).map(([kind]) => (
            <li key={kind}>{KINDS[kind]}</li>
          ))}
          {Object.keys(lanes).length === 0 && <li>No findings</li>}
        </ul>
        <div className="tracks">
          <div className="rail">
            <div style={{ width: percent(lastLayer, layerCount) }} />
          </div>
          {entriesOf(lanes).map(([kind, stretches]) => (
            <Lane key={kind} stretches={stretches} layerCount={layerCount} />
          ))}
          <div className="cursor" style={{ left: percent(Math.max(0, layer - 0.5), layerCount) }} />
          <input
            type="range"
            aria-label="Layer"
            min={1}
            max={layerCount}
            value={layer}
            style={{ paddingInline: percent(0.5, layerCount) }}
            onChange={(event) => go(event.target.valueAsNumber)}
          />
        </div>
      </div>
    </section>
  );
}

/** One path for each verdict, with the gravest on top. Its stroke keeps a single layer in sight. */
const Lane = memo(({ stretches, layerCount }: { stretches: Stretch[]; layerCount: number }) => (
  <svg className="lane" viewBox={`0 0 ${layerCount} 1`} preserveAspectRatio="none" aria-hidden>
    {entriesOf(ACTIONS).map(([action]) => {
      // Height repeats what colour says.
      const top = 0.66 - 0.22 * gravity(action);
      const boxes = stretches
        .filter((stretch) => stretch.action === action)
        .map(({ firstLayer, lastLayer }) => `M${firstLayer - 1} ${top}H${lastLayer}V1H${firstLayer - 1}Z`);
      return <path key={action} data-action={action} d={boxes.join("")} />;
    })}
  </svg>
));

function percent(layers: number, layerCount: number): string {
  return `${(100 * layers) / layerCount}%`;
}
