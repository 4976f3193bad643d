import { type ReactNode, useState } from "react";
import type { FileTable, SetupStart } from "../../server/setup/api.ts";
import { Brush, PaintedZones } from "../brush/brush.tsx";
import { useLatest } from "../data/use-latest.ts";
import { BedOutline, MARGIN } from "./bed-outline.tsx";
import { Choice } from "../choice.tsx";
import { entriesOf } from "../words.ts";
import type { DraftState } from "./draft.ts";
import { frameUrl } from "./queries.ts";

const TOOLS = { corners: "Move corners", paint: "Paint to ignore", erase: "Erase" };
const HINTS: Record<keyof typeof TOOLS, string> = {
  corners: "Drag each corner onto the bed's.",
  paint: "Paint over bolts, glare or dirt on the window. Nothing is judged there.",
  erase: "Rub out paint, to have that place judged again.",
};

interface Props extends DraftState {
  start: SetupStart;
  files: FileTable["files"];
  /** Which of them is shown. */
  shown: number;
  onShow(index: number): void;
}

/** A frame, on which the bed's corners are dragged and the zones to ignore are painted. */
export function FrameEditor({ start, files, shown, onShow, draft, answers, change }: Props): ReactNode {
  const { width, height } = start.proposals.frame;
  const [tool, setTool] = useState<keyof typeof TOOLS>(start.fixedCorners ? "paint" : "corners");
  const [brushPercent, setBrushPercent] = useState(3);
  const [isBrightened, setIsBrightened] = useState(false);
  const { file } = files[shown];
  const picture = useLatest(file, load);
  const side = Math.max(width, height);
  const margin = MARGIN * side;
  const { corners: _, ...brushTools } = TOOLS;
  return (
    <section className="frame-editor" aria-label="Frame">
      <div className="row wrap">
        <Choice<keyof typeof TOOLS>
          label="Tool"
          options={entriesOf(start.fixedCorners ? brushTools : TOOLS)}
          value={tool}
          onChange={setTool}
        />
        {tool !== "corners" && (
          <>
            <input
              type="range"
              aria-label="Brush size"
              min={0.5}
              max={10}
              step={0.5}
              value={brushPercent}
              onChange={({ target }) => setBrushPercent(target.valueAsNumber)}
            />
            <button
              disabled={draft.strokes.length === 0}
              onClick={() => change({ strokes: draft.strokes.slice(0, -1) })}
            >
              Undo
            </button>
          </>
        )}
        <button aria-pressed={isBrightened} onClick={() => setIsBrightened(!isBrightened)}>
          Brighten
        </button>
        <span className="muted hint">{HINTS[tool]}</span>
      </div>
      <svg
        viewBox={`${-margin} ${-margin} ${width + 2 * margin} ${height + 2 * margin}`}
        role="group"
        aria-label={file}
      >
        {picture?.url && (
          <image
            href={picture.url}
            {...{ width, height }}
            preserveAspectRatio="none"
            data-brightened={isBrightened}
          />
        )}
        {picture && !picture.url && (
          <text x={width / 2} y={height / 3} fontSize={side / 30}>
            This file cannot be read.
          </text>
        )}
        <PaintedZones polygons={answers.ignore ?? []} />
        <BedOutline
          {...{ width, height }}
          corners={draft.corners}
          isRound={draft.bedShape === "round"}
          recoatAxis={draft.recoatAxis}
          onChange={tool === "corners" ? (corners) => change({ corners }) : undefined}
        />
        {tool !== "corners" && (
          <Brush
            {...{ width, height }}
            radius={(brushPercent * side) / 100}
            isErasing={tool === "erase"}
            onStroke={(stroke) => change({ strokes: [...draft.strokes, stroke] })}
          />
        )}
      </svg>
      <label className="row frame-slider">
        <input
          type="range"
          aria-label="Frame"
          min={0}
          max={files.length - 1}
          value={shown}
          onChange={({ target }) => onShow(target.valueAsNumber)}
        />
        <span title={file}>{file}</span>
      </label>
    </section>
  );
}

/** Waits for a frame, so that the one before stays until it has come. */
async function load(file: string): Promise<{ url?: string }> {
  const image = Object.assign(new Image(), { src: frameUrl(file) });
  return image.decode().then(
    () => ({ url: image.src }),
    () => ({}),
  );
}
