import { lazy, type ReactNode, Suspense, useEffect, useMemo } from "react";
import type { BuildProgress } from "../server/api.ts";
import type { PrinterControls } from "../server/twin/api.ts";
import { BuildStateBanner } from "./build-state-banner.tsx";
import { BuildPicker } from "./build-picker.tsx";
import { useCommand } from "./data/use-command.ts";
import { useLayer } from "./data/use-layer.ts";
import { useServer } from "./data/use-server.ts";
import { type FollowedBuild, useProgress } from "./data/use-progress.ts";
import { useTruth } from "./data/use-truth.ts";
import { FramePanel } from "./frame/frame-panel.tsx";
import { MonitorHeading, PeerPanel, usePeers } from "./frame/side-by-side.tsx";
import { Header, Notice } from "./header.tsx";
import { partAtFault } from "./parts/part-at-fault.ts";
import { PartsTable } from "./parts/parts-table.tsx";
import { RecentFinding } from "./recent-finding.tsx";
import { writeQuery } from "./settings/settings.ts";
import { useSettings } from "./settings/use-settings.ts";
import { PrinterStatusBar } from "./printer-status.tsx";
import { Timeline } from "./timeline/timeline.tsx";
import { useCursor } from "./timeline/use-cursor.ts";
import { when } from "./words.ts";

// Three.js is most of the page's weight, and the frame and the timeline need not wait for it.
const loadStack = (): Promise<typeof import("./stack/stack-view.tsx")> => import("./stack/stack-view.tsx");
const StackView = lazy(async () => ({ default: (await loadStack()).StackView }));

export function BuildPage({ id }: { id: number }): ReactNode {
  const { value: followed, error } = useProgress(id);
  useEffect(() => void loadStack(), []);
  if (followed) return <BuildViews key={followed.progress.job.build} followed={followed} error={error} />;
  return (
    <>
      <Header>
        <BuildPicker id={id} name="" />
      </Header>
      <Notice title={error ? "Cannot open this build" : "Loading…"}>{error}</Notice>
    </>
  );
}

/** Every view of one build, sharing one cursor. */
function BuildViews({ followed, error }: { followed: FollowedBuild; error?: string }): ReactNode {
  const { progress: heard, lanes, spots } = followed;
  const progress: BuildProgress = error
    ? { ...heard, state: "disconnected", controllable: false, pause: null }
    : heard;
  const { id, job, state, revision } = progress;
  const controls = useSettings(id);
  const { settings } = controls;
  const commander = useCommand(progress);
  const everyMs = progress.live || state === "interrupted" ? 1500 : 60_000;
  const offered = useServer<PrinterControls>(`builds/${id}/controls`, everyMs).value;
  const driving = { progress, controls: offered, commander };

  const truth = useTruth(progress, settings);
  const { peers, shown } = usePeers(id, controls);
  const stops = [...Object.values(lanes).flat(), ...(truth?.events ?? [])].map(
    ({ firstLayer }) => firstLayer,
  );
  const cursor = useCursor(progress, controls, stops);

  const wanted = useMemo(() => settings.part ?? partAtFault(spots), [settings.part, spots]);
  const part = (job.parts.find((each) => each.id === wanted) ?? job.parts.at(0))?.id;
  // With no plan there is nothing to compare, and nothing to disagree with.
  const mode = job.parts.length === 0 ? "observed" : (settings.mode ?? "difference");
  const stacking = writeQuery({
    mode,
    part: settings.isolate && part,
    size: progress.layersPerSlab,
    revision,
  });
  const view = useLayer(progress, cursor.layer, settings, stacking);
  const shared = { progress, controls, view, truth, part };

  return (
    <>
      <Header>
        <BuildPicker id={id} name={job.name} />
        <span className="job">
          <span>
            {job.machine} · {job.layerUm !== null && `${job.layerUm} µm · `}
            {when.format(new Date(progress.startedAt))}
          </span>
        </span>
        <PrinterStatusBar {...driving} />
      </Header>
      <main className="instrument">
        <div className="stage">
          <Suspense fallback={<Notice title="Loading…" />}>
            <StackView {...shared} spots={spots} mode={mode} stacking={stacking} onGo={cursor.showFinding} />
          </Suspense>
          <div className="over-stage">
            <BuildStateBanner {...driving} lost={error}>
              {state === "building" && cursor.isFollowing && (
                <RecentFinding
                  lanes={lanes}
                  layer={cursor.layer}
                  layerCount={job.layerCount}
                  onShow={cursor.showFinding}
                />
              )}
            </BuildStateBanner>
          </div>
        </div>
        <Timeline {...shared} cursor={cursor} lanes={lanes} />
        <aside>
          <MonitorHeading {...{ progress, controls, truth, peers, shown }} />
          <FramePanel {...shared} />
          <PartsTable {...shared} commander={commander} />
        </aside>
        {shown && <PeerPanel key={shown.id} id={shown.id} layer={cursor.layer} controls={controls} />}
      </main>
    </>
  );
}
