import type { ReactNode } from "react";
import type { BuildProgress, PeerBuild, Truth } from "../../server/api.ts";
import { useLayer } from "../data/use-layer.ts";
import { useProgress } from "../data/use-progress.ts";
import { useServer } from "../data/use-server.ts";
import { useTruth } from "../data/use-truth.ts";
import type { SettingsControls } from "../settings/settings.ts";
import { GradeCounts } from "../truth.tsx";
import { FramePanel } from "./frame-panel.tsx";

/** The other monitors' results for this build, and the one that the settings show beside it. */
export function usePeers(
  id: number,
  { settings: { beside } }: SettingsControls,
): { peers: PeerBuild[]; shown?: PeerBuild } {
  const peers = useServer<PeerBuild[]>(`builds/${id}/peers`, beside === "latest" ? 2000 : 10_000).value ?? [];
  return {
    peers,
    shown: beside === "latest" ? peers.at(0) : peers.find((peer) => String(peer.id) === beside),
  };
}

interface HeadingProps extends ReturnType<typeof usePeers> {
  progress: BuildProgress;
  controls: SettingsControls;
  truth?: Truth;
}

/** Names the monitor where there could be doubt, and offers its peers. */
export function MonitorHeading({ progress, controls, truth, peers, shown }: HeadingProps): ReactNode {
  const { monitor, isOutsideMonitor, state, printer } = progress;
  if (peers.length === 0 && !isOutsideMonitor) return null;
  return (
    <div className="monitor-heading">
      <strong title={monitor}>{monitor}</strong>
      {peers.length > 0 && (
        <select
          aria-label="Show beside"
          title="Show another monitor's results for the same build"
          value={shown?.id ?? ""}
          onChange={({ target }) => controls.change({ beside: target.value || undefined })}
        >
          <option value="">{shown ? "Alone" : "Compare…"}</option>
          {peers.map(({ id, monitor: name }) => (
            <option key={id} value={id}>
              Build {id}: {name}
            </option>
          ))}
        </select>
      )}
      {shown && truth && <GradeCounts truth={truth} />}
      {state === "building" && printer.reason && <p role="status">{printer.reason}</p>}
    </div>
  );
}

interface PeerProps {
  layer: number;
  controls: SettingsControls;
}

/** The same layer under another monitor. Zoom, overlays and a chosen phase are shared with the first. */
export function PeerPanel({ id, ...props }: PeerProps & { id: number }): ReactNode {
  const progress = useProgress(id).value?.progress;
  return (
    <aside className="peer" aria-label="Other monitor">
      {progress && <PeerFrame progress={progress} {...props} />}
    </aside>
  );
}

function PeerFrame({ progress, layer, controls }: PeerProps & { progress: BuildProgress }): ReactNode {
  const { id, monitor, lastLayer, layersPerSlab } = progress;
  const isReached = layer <= lastLayer;
  const view = useLayer(progress, isReached ? layer : 0, controls.settings, `size=${layersPerSlab}`);
  const truth = useTruth(progress, controls.settings);
  return (
    <>
      <div className="monitor-heading">
        <strong title={monitor}>{monitor}</strong>
        <a href={`#/builds/${id}?layer=${layer}`}>Build {id}</a>
        {truth && <GradeCounts truth={truth} />}
      </div>
      {isReached ? (
        <FramePanel {...{ progress, controls, view, truth }} />
      ) : (
        <p className="muted">
          This build {progress.live ? "has yet to reach" : "has no"} layer {layer}.
        </p>
      )}
    </>
  );
}
