import { chartsOf, type Store, type StoredBuild } from "@bedtwin/monitor";
import type { BuildSummary, BuildProgress } from "./api.ts";
import type { BuildIndex } from "./build-index.ts";
import { isControllable, buildStateOf } from "./build-state.ts";
import { monitorNameOf } from "./monitors.ts";
import { pauseOf } from "./pause-reason.ts";
import { layersPerSlab } from "./solids/slabs.ts";

export function summaryOf(store: Store, build: StoredBuild): BuildSummary {
  const { id, job, startedAt, lastLayer } = build;
  const { name, machine, layerCount } = job;
  const partNames = [...new Set(job.parts.map((part) => part.name))];
  const kinds = store.incidentKinds(id);
  return {
    id,
    name,
    machine,
    startedAt,
    state: buildStateOf(build),
    lastLayer,
    layerCount,
    partNames,
    kinds,
  };
}

/** How a build stands, with what is new after a cursor. */
export function progressOf(build: StoredBuild, index: BuildIndex, after: number): BuildProgress {
  const { id, job, printer, live, startedAt } = build;
  const { firstLayer, lastLayer, lastExposedLayer, cursor } = index;
  // A live build is given room for its planned height, so that the views hold still while it grows.
  const topLayer = Math.max(lastLayer, live ? job.layerCount : 1);
  return {
    id,
    job,
    printer,
    live,
    startedAt,
    state: buildStateOf(build),
    monitor: monitorNameOf(build, index.simulation),
    isOutsideMonitor: !build.model && index.simulation?.monitor !== undefined,
    controllable: isControllable(build),
    pause: buildStateOf(build) === "paused" ? pauseOf(index.store, build) : null,
    firstLayer: Math.max(1, firstLayer),
    lastLayer,
    lastExposedLayer,
    topLayer,
    revision: index.lateFrames,
    layersPerSlab: layersPerSlab(index, topLayer - firstLayer + 1),
    charts: chartsOf(job.grid),
    simulation: index.simulation ? build.extraRevision : null,
    marks: index.marksAfter(after),
    spots: index.spots.changedAfter(after),
    cursor,
  };
}
