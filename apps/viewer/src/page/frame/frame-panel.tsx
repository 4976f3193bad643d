import { type ReactNode, useRef } from "react";
import type { BuildProgress, Truth } from "../../server/api.ts";
import type { LoadedLayer } from "../data/use-layer.ts";
import { Notice } from "../header.tsx";
import { IconButton } from "../icon.tsx";
import { FINDING_COLOUR, MATERIALS } from "../materials.ts";
import { Swatch } from "../settings/inputs.tsx";
import type { SettingsControls } from "../settings/settings.ts";
import { toggleWipe } from "../settings/shortcuts.ts";
import { ARROWS, number, PHASES } from "../words.ts";
import { PhaseSelector, AttemptAndLampSelector } from "./frame-selectors.tsx";
import { Findings } from "./findings.tsx";
import { Overlays } from "./overlays.tsx";
import { OutlineProjection } from "./projection.ts";
import { usePhoto } from "./use-photo.ts";
import { useWhy } from "./use-why.ts";
import { HeatOverlay, WhyCard } from "./why.tsx";
import { zoomOnto } from "./zoom.ts";
import { Zoomable } from "./zoomable.tsx";

const DASHES =
  "repeating-linear-gradient(90deg, #0b1117 0 3px, #0000 3px 4px) center / 100% 2px no-repeat #8b8b8b";
const MISSING_AND_EXTRA = `linear-gradient(135deg, ${MATERIALS.missing.colour} 50%, ${MATERIALS.extra.colour} 50%)`;

interface Props {
  progress: BuildProgress;
  controls: SettingsControls;
  view?: LoadedLayer;
  truth?: Truth;
}

/** One frame of the layer in view: its picture, verdict and findings. */
export function FramePanel({ progress, controls, view, truth }: Props): ReactNode {
  const { job } = progress;
  const { settings, change } = controls;
  const frame = view?.frame;
  const { photo, bitmap, caption } = usePhoto(progress, view, settings);
  const { width, height, mmPerPx } = photo ?? job.grid;
  const projection = new OutlineProjection(job.grid, photo);
  const asking = useWhy(progress.id, frame, controls);
  const heat = asking.heat.value;
  const figure = useRef<HTMLElement>(null);
  const hasPlan = job.parts.length > 0;
  const title = frame && `Layer ${number(frame.layer)}, ${PHASES[frame.phase].toLowerCase()}`;
  const enlarge = (): unknown =>
    document.fullscreenElement ? document.exitFullscreen() : figure.current!.requestFullscreen();
  return (
    <section className="frame" aria-label="Frame">
      <div className="toolbar">
        <PhaseSelector controls={controls} view={view} />
        <button
          title="Show the frame as the camera saw it (V)"
          aria-pressed={Boolean(settings.raw)}
          onClick={() => change({ raw: !settings.raw })}
        >
          Raw
        </button>
        {hasPlan && (
          <button
            title="Wipe against the reference (W)"
            aria-pressed={settings.wipe !== undefined}
            onClick={() => toggleWipe(controls)}
          >
            Wipe
          </button>
        )}
      </div>
      <figure ref={figure}>
        {frame && title ? (
          <>
            <Zoomable
              {...{ width, height, mmPerPx }}
              bitmap={bitmap}
              isOblique={Boolean(photo?.lattice)}
              label={title}
              zoom={settings.zoom}
              onZoom={(zoom) => change({ zoom })}
            >
              {(seen) => (
                <>
                  {heat && <HeatOverlay heat={heat} projection={projection} />}
                  <Overlays {...{ frame, settings, truth, projection, seen }} />
                </>
              )}
            </Zoomable>
            {settings.wipe !== undefined && (
              <input
                type="range"
                className="wipe"
                aria-label="Wipe position"
                {...{ min: 0, max: 1, step: 0.005 }}
                value={settings.wipe}
                onChange={({ target }) => change({ wipe: target.valueAsNumber })}
              />
            )}
            <figcaption>
              <span>
                {title}
                {!photo?.lattice && ` · recoater ${ARROWS[job.recoatDirection]}`}
              </span>
              {caption && <span role="status">{caption}</span>}
            </figcaption>
            <AttemptAndLampSelector frame={frame} controls={controls} />
            <IconButton icon="enlarge" label="Full screen" onClick={enlarge} />
          </>
        ) : (
          <Notice title="No frame">
            {view ? `Layer ${number(view.layer)} has none for this phase.` : "The first is yet to come."}
          </Notice>
        )}
      </figure>
      <div className="legend" role="group" aria-label="Overlays">
        <Swatch
          controls={controls}
          id="findings"
          name="Findings"
          colour={FINDING_COLOUR}
          meaning="What the monitor found"
        />
        {hasPlan ? (
          <>
            <Swatch
              controls={controls}
              id="outline"
              name="Reference"
              colour={DASHES}
              meaning="The planned outline"
            />
            <Swatch
              controls={controls}
              id="metal"
              name="Missing and extra metal"
              colour={MISSING_AND_EXTRA}
              meaning="Blue is missing, and orange is extra"
            />
          </>
        ) : (
          <Swatch controls={controls} id="metal" {...MATERIALS.observed} colour="var(--accent)" />
        )}
      </div>
      <Findings
        frame={frame}
        truth={truth}
        asking={asking}
        crashLayer={progress.state === "crashed" ? progress.lastLayer : undefined}
        onShow={({ box }) => change({ zoom: zoomOnto({ width, height }, projection.bounds(box)) })}
      />
      <WhyCard asking={asking} />
    </section>
  );
}
