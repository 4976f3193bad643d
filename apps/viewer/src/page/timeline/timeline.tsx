import type { ReactNode } from "react";
import type { LayerView, BuildProgress, Truth } from "../../server/api.ts";
import type { TimelineRows } from "../data/timeline-rows.ts";
import { type SettingsControls, isShown } from "../settings/settings.ts";
import { GradeCounts } from "../truth.tsx";
import { ACTIONS, entriesOf, number } from "../words.ts";
import { ChartKey, Charts } from "./charts.tsx";
import { LaneRows } from "./lane-rows.tsx";
import { percentAt, type LayerSpan, ticksOf } from "./layer-span.ts";
import { PlaybackControls } from "./playback-controls.tsx";
import type { Cursor } from "./use-cursor.ts";

interface Props {
  progress: BuildProgress;
  controls: SettingsControls;
  cursor: Cursor;
  lanes: TimelineRows;
  view?: LayerView;
  truth?: Truth;
  /** The part to chart. */
  part?: number;
}

/** Findings and measurements over the layers, under one slider. */
export function Timeline({ progress, controls, cursor, lanes, view, truth, part }: Props): ReactNode {
  const { firstLayer, lastLayer, topLayer } = progress;
  const span: LayerSpan = { bottom: firstLayer - 1, top: topLayer };
  const hasCharts = part !== undefined && isShown(controls.settings, "charts");
  return (
    <section className="timeline" aria-label="Layers">
      <PlaybackControls progress={progress} controls={controls} cursor={cursor} />
      <div className="tracks">
        <div className="track-row ruler">
          <span />
          <div>
            <i style={{ width: percentAt(Math.max(lastLayer, span.bottom), span) }} />
            {ticksOf(span).map((tick) => (
              <span key={tick} style={{ left: percentAt(tick - 0.5, span) }}>
                {number(tick)}
              </span>
            ))}
          </div>
        </div>
        <LaneRows lanes={lanes} truth={truth} span={span} onGo={cursor.showFinding} />
        {hasCharts && <Charts progress={progress} part={part} view={view} span={span} />}
        <div className="scrub">
          <div
            className="cursor"
            style={{ left: percentAt(Math.max(span.bottom, cursor.layer - 0.5), span) }}
          />
          <input
            type="range"
            className="scrubber"
            aria-label="Layer"
            min={firstLayer}
            max={topLayer}
            value={cursor.layer}
            style={{ paddingInline: percentAt(span.bottom + 0.5, span) }}
            onChange={({ target }) => cursor.go(target.valueAsNumber)}
          />
        </div>
      </div>
      <div className="key">
        {hasCharts && (
          <ChartKey job={progress.job} part={part} onPart={(id) => controls.change({ part: id })} />
        )}
        {entriesOf(ACTIONS).map(([action, name]) => (
          <span key={action} data-action={action}>
            {name}
          </span>
        ))}
        {truth && <GradeCounts truth={truth} />}
      </div>
    </section>
  );
}
