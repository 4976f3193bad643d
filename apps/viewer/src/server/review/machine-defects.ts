import { isDeepStrictEqual } from "node:util";
import type { IncidentKind, Store, StoredBuild } from "@bedtwin/monitor";
import { opinionsOn, reviewedKind, standing } from "@bedtwin/monitor/review";
import { type Box, clamp, toPx } from "@bedtwin/scene";
import type { MachineDefects } from "./api.ts";

const CELLS_ALONG = 40;
const MOST_BUILDS = 200;

/** Where each kind of defect occurred in the newest builds of this build's machine, as reviewers left them. */
export function machineDefects(store: Store, build: StoredBuild): MachineDefects {
  const { machine, recoatDirection, grid } = build.job;
  const own = machineOf(store.build(build.originalId ?? build.id)!);
  const builds = store
    .builds()
    .filter((other) => other.originalId === null && isDeepStrictEqual(machineOf(other), own))
    .slice(0, MOST_BUILDS);
  const cellPx = Math.max(grid.width, grid.height) / CELLS_ALONG;
  const [columns, rows] = [grid.width, grid.height].map((px) => Math.max(1, Math.round(px / cellPx)));
  const cellsIn = ([min, max]: Box): number[] => {
    const [[left, bottom], [right, top]] = [min, max].map((corner) => toPx(grid, corner));
    const along = (from: number, to: number, px: number, cells: number): number[] => {
      const first = clamp(Math.floor((from / px) * cells), 0, cells - 1);
      const end = clamp(Math.ceil((to / px) * cells), first + 1, cells);
      return Array.from({ length: end - first }, (_, at) => first + at);
    };
    const across = along(left, right, grid.width, columns);
    return along(top, bottom, grid.height, rows).flatMap((row) =>
      across.map((column) => row * columns + column),
    );
  };
  const defects = builds.map(({ id }) => defectsOf(store, id));
  const kinds = [...new Set(defects.flat().map(({ kind }) => kind))].map((kind) => {
    const ofKind = defects.map((all) => all.filter((defect) => defect.kind === kind));
    const cells = Array.from({ length: columns * rows }, () => 0);
    for (const ofBuild of ofKind)
      for (const cell of new Set(ofBuild.flatMap(({ box }) => cellsIn(box)))) cells[cell]++;
    return {
      kind,
      builds: ofKind.filter(({ length }) => length > 0).length,
      incidents: ofKind.flat().length,
      cells,
    };
  });
  kinds.sort((a, b) => b.builds - a.builds || b.incidents - a.incidents);
  const zones = builds.flatMap(({ id }) => standing(store.reviews.all(id), "zone"));
  return { machine, recoatDirection, builds: builds.map(({ id }) => id), columns, rows, kinds, zones };
}

/** A real printer is known by its address. Recordings name no machine, so their bed and their camera stand for it. */
function machineOf({ job, source }: StoredBuild): unknown {
  const { machine, grid, calibration, isSimulated = false } = job;
  const isPrinter = source.startsWith("opc.tcp://");
  return [machine, grid, isSimulated || (isPrinter ? source : calibration)];
}

function defectsOf(store: Store, id: number): { kind: IncidentKind; box: Box }[] {
  const reviews = store.reviews.all(id);
  const incidents = store.incidents(id);
  const opinions = opinionsOn(incidents, id, standing(reviews, "incident"));
  const found = incidents.flatMap((incident) => {
    const kind = reviewedKind(incident.kind, opinions.get(incident.id)!);
    return kind && incident.box ? { kind, box: incident.box } : [];
  });
  return [...found, ...standing(reviews, "missed")];
}
