import type { ReactNode } from "react";
import type { BuildProgress } from "../../server/api.ts";
import type { Catalogue, PrinterControls } from "../../server/twin/api.ts";
import { post } from "../data/request.ts";
import { useTask } from "../data/use-task.ts";
import { useServer } from "../data/use-server.ts";
import { FaultEditor } from "./fault-editor.tsx";
import { FaultList } from "./fault-list.tsx";
import { withFieldLabels } from "./field-labels.ts";
import { SpeedField } from "./speed-field.tsx";

/** What only a simulated printer allows: faults on demand, and another speed. */
export function TwinPanel({ progress: { id, job, printer } }: { progress: BuildProgress }): ReactNode {
  const { run, busy, error } = useTask();
  const catalogue = useServer<Catalogue>("twin", 60_000).value;
  const twin = useServer<PrinterControls>(`builds/${id}/controls`, 3000).value?.twin;
  if (!catalogue || !twin) return <p className="muted">Loading…</p>;
  return (
    <div className="rows">
      <h3>Inject a fault into the next layer</h3>
      <FaultEditor
        forms={catalogue.faults}
        parts={job.parts.filter((part) => !printer.excluded.includes(part.id))}
        verb="Inject"
        disabled={busy}
        onSubmit={(fault, layerCount) => run(() => post(`builds/${id}/faults`, { fault, layerCount }))}
      />
      {error && (
        <p className="error" role="alert">
          {withFieldLabels(error)}
        </p>
      )}
      <h3>Faults in this build</h3>
      <FaultList faults={twin.faults} />
      <SpeedField
        value={twin.layersPerSecond}
        onChange={(layersPerSecond) => run(() => post(`builds/${id}/speed`, { layersPerSecond }))}
      />
    </div>
  );
}
