import type { Hazard, PartPrediction, Prediction, Remedy, Risk } from "@bedtwin/synth-data";
import type { ReactNode } from "react";
import { number } from "../words.ts";
import { withFieldLabels } from "./field-labels.ts";
import type { DraftPrediction } from "./use-prediction.ts";
import "./prediction.css";

export type Colouring = "risk" | "distortion";

const RISK_COLOURS: Record<Risk, string> = {
  low: "var(--good)",
  marginal: "var(--finding)",
  high: "var(--grave)",
};
const DISTORTION_COLOURS = { none: "#4a6fa5", most: "#ffb24d" };
/** The scale of distortion reaches at least this far, so that a plate of sound parts does not look alarming. */
const LEAST_SCALE_MM = 0.5;

const CAUSES: Record<Hazard["cause"], string> = {
  overhang: "An overhang curls up",
  "support-peel": "It peels up from its supports",
  "thin-wall": "The blade's drag bends it",
};

/** Each part's colour on the plate, by its id. */
export function partColours(prediction: Prediction | undefined, by: Colouring): Map<number, string> {
  const parts = prediction?.parts ?? [];
  const { none, most } = DISTORTION_COLOURS;
  const fullMm = scaleMm(parts);
  return new Map(
    parts.map(({ id, risk, distortionMm }) => [
      id,
      by === "risk"
        ? RISK_COLOURS[risk]
        : `color-mix(in oklab, ${most} ${Math.round((100 * distortionMm) / fullMm)}%, ${none})`,
    ]),
  );
}

function scaleMm(parts: PartPrediction[]): number {
  return Math.max(LEAST_SCALE_MM, ...parts.map(({ distortionMm }) => distortionMm));
}

export function RiskLabel({ risk, children = risk }: { risk: Risk; children?: ReactNode }): ReactNode {
  return (
    <span className="risk">
      <i style={{ background: RISK_COLOURS[risk] }} />
      {children}
    </span>
  );
}

interface Props extends DraftPrediction {
  selected?: number;
  colouring: Colouring;
  onColouring(by: Colouring): void;
  onRemedy(id: number, change: Remedy["change"]): void;
}

/** The key to the plate's colours, the selected part's risk with its cure, and the plate's needs. */
export function PredictionPanel({
  prediction,
  problem,
  isStale,
  selected,
  colouring,
  onColouring,
  onRemedy,
}: Props): ReactNode {
  const part = prediction?.parts.find(({ id }) => id === selected);
  return (
    <section className="prediction rows" aria-label="Prediction" aria-busy={isStale}>
      <div className="heading">
        <h2>Prediction</h2>
        {(["risk", "distortion"] as const).map((by) => (
          <button
            key={by}
            aria-pressed={by === colouring}
            title={`Colour the parts by ${by}`}
            onClick={() => onColouring(by)}
          >
            {by === "risk" ? "Risk" : "Distortion"}
          </button>
        ))}
      </div>
      {problem && <p className="error">{withFieldLabels(problem)}</p>}
      {isStale && <p className="muted">Solving…</p>}
      {prediction && (
        <>
          <ColourKey parts={prediction.parts} by={colouring} />
          {part && (
            <PartRisk part={part} disabled={isStale} onRemedy={(change) => onRemedy(part.id, change)} />
          )}
          <p className={prediction.dose < prediction.leastDose ? "error" : undefined}>
            The plate takes {number(prediction.hours, 1)} hours and {number(prediction.powderKg, 1)} kg of{" "}
            {prediction.material}, and needs a dose of at least {number(prediction.leastDose, 2)}.
          </p>
          <p className="muted">{prediction.notes.at(-1)}</p>
        </>
      )}
    </section>
  );
}

function ColourKey({ parts, by }: { parts: PartPrediction[]; by: Colouring }): ReactNode {
  const { none, most } = DISTORTION_COLOURS;
  return by === "risk" ? (
    <p className="colour-key">
      {(["low", "marginal", "high"] as const).map((risk) => (
        <RiskLabel key={risk} risk={risk} />
      ))}
    </p>
  ) : (
    <p className="colour-key">
      0 <i className="ramp" style={{ background: `linear-gradient(to right in oklab, ${none}, ${most})` }} />
      {number(scaleMm(parts), 2)} mm
    </p>
  );
}

function PartRisk({
  part,
  disabled,
  onRemedy,
}: {
  part: PartPrediction;
  disabled: boolean;
  onRemedy(change: Remedy["change"]): void;
}): ReactNode {
  const { id, risk, hazard, suggestion, distortionMm, voxelMm, supportLoadN } = part;
  return (
    <>
      <p>
        Part {id} has a <strong>{risk}</strong> risk of meeting the blade.{" "}
        {hazard &&
          `${CAUSES[hazard.cause]}, ${number(hazard.atMm[2], 1)} mm up (layer ${number(hazard.layer)}). `}
        It distorts by {number(distortionMm, 2)} mm after the cut, on voxels of {voxelMm} mm.
        {supportLoadN !== null &&
          ` It pulls on its supports with up to ${number(supportLoadN / 1000, 1)} kN.`}
      </p>
      {suggestion && (
        <button disabled={disabled} onClick={() => onRemedy(suggestion.change)}>
          {remedyWords(suggestion.change)}: {suggestion.risk} risk
        </button>
      )}
    </>
  );
}

function remedyWords({ rotateDeg, supportAngleDeg }: Remedy["change"]): string {
  if (rotateDeg !== undefined) return `Turn to ${number(rotateDeg)}°`;
  return supportAngleDeg === undefined ? "Stand it on the plate" : `Support below ${supportAngleDeg}°`;
}
