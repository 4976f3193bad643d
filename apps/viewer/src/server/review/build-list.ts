import type { Store, StoredBuild } from "@bedtwin/monitor";
import { opinionsOn, standing } from "@bedtwin/monitor/review";
import { number, plural } from "@bedtwin/scene";
import { monitorNameOf } from "../monitors.ts";
import { summaryOf } from "../progress.ts";
import type { ListedBuild } from "./api.ts";

/** A build with what it was judged under, and how far its review has come. */
export function listedBuild(store: Store, build: StoredBuild): ListedBuild {
  const { id, job, originalId, model } = build;
  const { grid, layerUm, recoatDirection, calibration, bits, ignore = [], reviewedZones = [] } = job;
  const incidents = store.incidents(id);
  const reviews = standing(store.reviews.all(id), "incident");
  const zones = ignore.length + reviewedZones.length;
  const settings = [
    `bed ${[grid.width, grid.height].map((px) => number(px * grid.mmPerPx)).join(" × ")} mm`,
    `recoater ${recoatDirection}`,
    layerUm ? `${layerUm} µm` : "",
    `camera ${calibration.widthPx} × ${calibration.heightPx} px`,
    bits ? `${bits} bits` : "",
    zones > 0 ? `${plural(zones, "zone")} ignored` : "",
    model?.annotation ? `annotation ${model.annotation}` : "",
    job.isObserveOnly ? "observe-only" : "",
    job.isSimulated ? "simulated" : "",
  ];
  return {
    ...summaryOf(store, build),
    originalId,
    monitor: monitorNameOf(build, model ? undefined : store.extra(id)),
    settings: settings.filter(Boolean),
    incidents: incidents.length,
    unreviewed: [...opinionsOn(incidents, id, reviews).values()].filter(({ review }) => !review).length,
  };
}
