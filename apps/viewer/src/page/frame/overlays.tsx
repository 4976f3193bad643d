import type { Box } from "@bedtwin/scene";
import type { ReactNode } from "react";
import type { FrameView, EventGrade, Truth } from "../../server/api.ts";
import { clamp } from "../clamp.ts";
import { layOutLabels } from "../label-layout.ts";
import { MATERIALS } from "../materials.ts";
import { isShown, type ViewSettings } from "../settings/settings.ts";
import { EVENT_GRADES } from "../truth.tsx";
import { type Kind, kindName } from "../words.ts";
import type { OutlineProjection } from "./projection.ts";
import type { ZoomWindow } from "./zoom.ts";

/** In pixels of the screen. */
const [FONT_PX, SMALLEST_PX, RING_PX] = [12, 8, 9];
/** Names keep this far from the top and the bottom, clear of the caption and the scale. */
const [CAPTION_PX, SCALE_PX] = [48, 38];

interface Props {
  frame: FrameView;
  settings: ViewSettings;
  truth?: Truth;
  projection: OutlineProjection;
  seen: ZoomWindow;
}

/** What is drawn over a frame: its reference, the differences from it, the findings and the truth. */
export function Overlays({ frame, settings, truth, projection, seen }: Props): ReactNode {
  const { layer, shapes } = frame;
  const findings = isShown(settings, "findings") ? frame.findings : [];
  const events = (truth?.events ?? []).filter(
    ({ grade, firstLayer, lastLayer }) => grade !== "false" && firstLayer <= layer && layer <= lastLayer,
  );
  const grades = findings.map((_, at) => gradeOfFinding(truth, frame, at));
  const names: Name[] = [
    ...events.filter(({ grade }) => grade !== "hit"),
    ...findings.map(({ kind, box }, at) => ({ kind, box, grade: grades[at] })),
  ];
  return (
    <>
      {settings.wipe !== undefined && <Wipe {...{ frame, projection, seen }} share={settings.wipe} />}
      {isShown(settings, "metal") &&
        (["missing", "extra", "observed"] as const).map((material) => (
          <path
            key={material}
            className={`metal ${material}`}
            d={projection.path(shapes[material])}
            fill={MATERIALS[material].colour}
          />
        ))}
      {isShown(settings, "outline") && <path className="plan" d={projection.path(shapes.planned)} />}
      {events.map(({ grade, box }, at) => (
        <path key={at} className="true-box" data-grade={grade} d={projection.boxPath(box)} />
      ))}
      {findings.map(({ outline, box }, at) => {
        const [left, top, right, bottom] = projection.bounds(box);
        return (
          <g key={at} className="finding">
            <path d={projection.path(outline)} />
            {Math.max(right - left, bottom - top) < SMALLEST_PX * seen.unit && (
              <circle cx={(left + right) / 2} cy={(top + bottom) / 2} r={RING_PX * seen.unit} />
            )}
          </g>
        );
      })}
      <Names names={names} projection={projection} seen={seen} />
    </>
  );
}

export function gradeOfFinding(
  truth: Truth | undefined,
  frame: FrameView,
  index: number,
): EventGrade | undefined {
  if (!truth || frame.layer > truth.lastLayer) return undefined;
  const isFalse = truth.falseFindings.some(
    (each) =>
      each.layer === frame.layer &&
      each.phase === frame.phase &&
      each.attempt === frame.attempt &&
      each.index === index,
  );
  return isFalse ? "false" : "hit";
}

/** The reference layer, as light on dark, to the right of a line. */
function Wipe({ frame, projection, seen, share }: Omit<Props, "settings"> & { share: number }): ReactNode {
  const side = {
    x: seen.left + share * seen.width,
    y: seen.top,
    width: (1 - share) * seen.width,
    height: seen.height,
  };
  return (
    <svg {...side} viewBox={Object.values(side).join(" ")} className="reference">
      <rect {...side} />
      {(["planned", "support"] as const).map((material) => (
        <path key={material} d={projection.path(frame.shapes[material])} fill={MATERIALS[material].colour} />
      ))}
    </svg>
  );
}

interface Name {
  kind: Kind;
  box: Box;
  grade?: EventGrade;
}

/** Each stands over its box, or as near as is in view. One that would cover another moves aside. */
function Names({
  names,
  projection,
  seen,
}: Pick<Props, "projection" | "seen"> & { names: Name[] }): ReactNode {
  const [width, height] = [seen.width / seen.unit, seen.height / seen.unit];
  const labels = names.flatMap(({ kind, box, grade }) => {
    const [left, top, right, bottom] = projection
      .bounds(box)
      .map((value, at) => (value - (at % 2 ? seen.top : seen.left)) / seen.unit);
    if (right < 0 || bottom < 0 || left > width || top > height) return [];
    const text = grade ? `${EVENT_GRADES[grade].sign} ${kindName(kind)}` : kindName(kind);
    const halfPx = 0.3 * FONT_PX * text.length;
    const x = clamp((Math.max(left, 0) + Math.min(right, width)) / 2, halfPx, width - halfPx);
    const y = clamp(top - RING_PX, CAPTION_PX, height - SCALE_PX);
    return { text, grade, x, y, halfPx };
  });
  // Of neighbours with the same name, one is enough.
  const distinct = [...new Set(labels.map(({ text }) => text))].flatMap((text) => {
    const alike = labels.filter((label) => label.text === text);
    const shifts = layOutLabels(alike);
    return alike.filter((_, at) => shifts[at] !== undefined);
  });
  const shifts = layOutLabels(distinct.map((label) => ({ ...label, gives: label.y > height / 3 ? -1 : 1 })));
  return (
    <g
      className="names"
      transform={`translate(${seen.left} ${seen.top}) scale(${seen.unit})`}
      fontSize={FONT_PX}
    >
      {distinct.map(
        ({ text, grade, x, y }, at) =>
          shifts[at] !== undefined && (
            <text key={at} x={x} y={y + shifts[at]} data-grade={grade}>
              {text}
            </text>
          ),
      )}
    </g>
  );
}
