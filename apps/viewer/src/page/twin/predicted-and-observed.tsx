import { type ReactNode, useState } from "react";
import type { ComparedPrediction, Observation } from "../../server/twin/prediction-routes.ts";
import { useServer } from "../data/use-server.ts";
import { Dialog } from "../dialog.tsx";
import { number } from "../words.ts";
import { RiskLabel } from "./prediction.tsx";

const OBSERVED: Record<Observation["risk"], string> = {
  low: "stayed under the powder",
  marginal: "showed through the powder",
  high: "hit by the blade",
};

/** For a simulated build that has ended after so many layers. */
export function PredictedAndObserved({ id, layersBuilt }: { id: number; layersBuilt: number }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { value, error } = useServer<ComparedPrediction>(isOpen ? `builds/${id}/prediction` : null);
  const fromLayer = (layer?: number | null): string => (layer ? `, layer ${number(layer)}` : "");
  return (
    <>
      <button onClick={() => setOpen(true)}>Prediction</button>
      {isOpen && (
        <Dialog title="Predicted and observed" className="compared-prediction" onClose={() => setOpen(false)}>
          {value ? (
            <div className="rows">
              <table>
                <thead>
                  <tr>
                    <th>Part</th>
                    <th>Predicted risk</th>
                    <th>Observed in {number(layersBuilt)} layers</th>
                    <th>Predicted distortion</th>
                  </tr>
                </thead>
                <tbody>
                  {value.parts.map(({ id: part, name, risk, hazard, observed, distortionMm }) => (
                    <tr key={part}>
                      <td>
                        {part} {name}
                      </td>
                      <td>
                        <RiskLabel risk={risk}>{risk + fromLayer(hazard?.layer)}</RiskLabel>
                      </td>
                      <td>
                        <RiskLabel risk={observed.risk}>
                          {OBSERVED[observed.risk] + fromLayer(observed.layer)}
                        </RiskLabel>
                        {observed.isScripted && <span className="muted"> (a scripted fault)</span>}
                      </td>
                      <td>{number(distortionMm, 2)} mm</td>
                    </tr>
                  ))}
                </tbody>
              </table>
              <p className="muted">
                {value.notes.at(-1)} The simulator uses the same mechanics, so agreement here is no evidence
                about a real machine.
              </p>
            </div>
          ) : (
            <p className={error ? "error" : "muted"}>{error ?? "Solving…"}</p>
          )}
          <form method="dialog">
            <button>Close</button>
          </form>
        </Dialog>
      )}
    </>
  );
}
