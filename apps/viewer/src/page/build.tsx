import type { Phase } from "@bedtwin/scene";
import { type ReactNode, useState } from "react";
import type { Progress } from "../server/api.ts";
import type { Lanes } from "./data/lanes.ts";
import { useCommand } from "./data/use-command.ts";
import { useLayer } from "./data/use-layer.ts";
import { useProgress } from "./data/use-progress.ts";
import { FramePanel } from "./frame/frame-panel.tsx";
import { Header, Notice } from "./header.tsx";
import { PartsTable } from "./parts/parts-table.tsx";
import { RecentFinding } from "./recent-finding.tsx";
import { StackView } from "./stack/stack-view.tsx";
import { Banner, Status } from "./status.tsx";
import { Timeline } from "./timeline.tsx";
import { number } from "./words.ts";

export function Build({ id, picker }: { id: number; picker: ReactNode }): ReactNode {
  const { progress, lanes, error } = useProgress(id);
  if (progress) return <Instrument progress={progress} lanes={lanes} error={error} picker={picker} />;
  return (
    <>
      <Header>{picker}</Header>
      <Notice title={error ? "Cannot open this build" : "Loading…"}>{error}</Notice>
    </>
  );
}

interface Props {
  progress: Progress;
  lanes: Lanes;
  error?: string;
  picker: ReactNode;
}

/** Every view of one build, sharing one cursor. */
function Instrument({ progress: heard, lanes, error, picker }: Props): ReactNode {
  const progress: Progress = error ? { ...heard, state: "disconnected", controllable: false } : heard;
  const { job, state, lastLayer, lastExposedLayer } = progress;
  const [held, setHeld] = useState<number>();
  const [phase, setPhase] = useState<Phase>();
  const commander = useCommand(progress.id);
  // While building, whole layers are followed, so that the frame does not flick between its two phases.
  const newest =
    state === "building" && lastExposedLayer > 0 ? Math.max(lastExposedLayer, lastLayer - 1) : lastLayer;
  const layer = held ?? newest;
  const view = useLayer(progress, layer, phase);

  return (
    <>
      <Header>
        {picker}
        <span className="job">
          {job.machine} · {number(job.layerCount)} layers of {job.layerUm} µm
        </span>
        <Status progress={progress} commander={commander} />
      </Header>
      <main className="instrument">
        <StackView progress={progress} view={view}>
          <Banner progress={progress} lost={error} refused={commander.error}>
            {state === "building" && held === undefined && (
              <RecentFinding lanes={lanes} layer={layer} layerCount={job.layerCount} onShow={setHeld} />
            )}
          </Banner>
        </StackView>
        <Timeline
          progress={progress}
          lanes={lanes}
          layer={layer}
          isHeld={held !== undefined}
          onHold={setHeld}
        />
        <aside>
          <FramePanel job={job} view={view} phase={phase} onPhase={setPhase} />
          <PartsTable progress={progress} view={view} commander={commander} />
        </aside>
      </main>
    </>
  );
}
