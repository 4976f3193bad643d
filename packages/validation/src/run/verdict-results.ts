import { type Defect, type FrameResult, type Incident, UNPLANNED } from "@bedtwin/monitor";
import {
  ACTIONS,
  type Box,
  clamp,
  combineSpans,
  countPixels,
  type Grid,
  intersectSpans,
  mapSpans,
  MAX_PART_ID,
  momentOf,
  NOTHING,
  outline,
  type Spans,
  SpanWriter,
  toMm,
  toPx,
  valuesIn,
} from "@bedtwin/scene";
import type { ReportedFinding } from "../score/finding.ts";
import { IncidentGrouper } from "../score/incidents.ts";
import type { ReceivedVerdict } from "./monitor-host.ts";

/** Turns one build's verdicts, as they reached the printer, into results that can be stored and shown. */
export class VerdictResults {
  readonly #grid: Grid;
  readonly #grouper = new IncidentGrouper();
  readonly #incidents = new Map<ReportedFinding[], Incident>();

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  resultOf({ verdict, reference, stderr }: ReceivedVerdict): FrameResult {
    const { layer, action, reason, seen } = verdict;
    const { judged = true, findings = [], metal = NOTHING, defects: marked = NOTHING } = seen ?? {};
    const partIds = mapSpans(reference, (value) => value & MAX_PART_ID);
    const defects = findings.map((finding) => this.#defectOf(finding, marked, partIds));
    const incidents = new Map<number, Incident>();
    for (const defect of defects) {
      const incident = this.#follow(defect, { layer, action, reason });
      incidents.set(incident.id, incident);
    }
    return {
      ...momentOf(verdict),
      judged,
      action,
      reason,
      suggestion: "",
      confirm: false,
      incidents: [...incidents.values()],
      notify:
        action === "continue"
          ? []
          : [...incidents.keys()].map((id) => ({ id, action, reason, suggestion: "" })),
      defects,
      parts: [],
      observed: combineSpans(metal, partIds, (isMetal, id) => isMetal && (id || UNPLANNED)),
      ...(metal.length === 0 && { lacksMetalMask: true }),
      ...(stderr && { stderr }),
    };
  }

  /** Its mask is the part of the monitor's that lies in its box, or else the whole box. */
  #defectOf({ kind, box }: Pick<Defect, "kind" | "box">, marked: Spans, partIds: Spans): Defect {
    const grid = this.#grid;
    const filled = pixelsOf(box, grid);
    const own = intersectSpans(filled, marked);
    const spans = own.length > 0 ? own : filled;
    return {
      kind,
      box,
      outline: outline(spans).map((polygon) => polygon.map(([column, row]) => toMm(grid, column, row))),
      sizeMm: Math.min(box[1][0] - box[0][0], box[1][1] - box[0][1]),
      areaMm2: countPixels(spans) * grid.mmPerPx ** 2,
      // The protocol carries none.
      confidence: 1,
      parts: [...valuesIn(intersectSpans(partIds, spans))].sort((a, b) => a - b),
      spans,
    };
  }

  #follow(
    { kind, box, parts, areaMm2 }: Defect,
    { layer, action, reason }: Pick<FrameResult, "layer" | "action" | "reason">,
  ): Incident {
    const group = this.#grouper.add({ kind, box, layer, action });
    const before = this.#incidents.get(group);
    const [min, max] = before?.box ?? box;
    const isGravest = !before || ACTIONS.indexOf(action) > ACTIONS.indexOf(before.action);
    const incident: Incident = {
      id: before?.id ?? this.#incidents.size + 1,
      kind,
      firstLayer: group[0].layer,
      lastLayer: layer,
      parts: [...new Set([...(before?.parts ?? []), ...parts])],
      box: [
        [Math.min(min[0], box[0][0]), Math.min(min[1], box[0][1])],
        [Math.max(max[0], box[1][0]), Math.max(max[1], box[1][1])],
      ],
      peakAreaMm2: Math.max(before?.peakAreaMm2 ?? 0, areaMm2),
      action: isGravest ? action : before.action,
      reason: isGravest ? reason : before.reason,
      suggestion: "",
    };
    this.#incidents.set(group, incident);
    return incident;
  }
}

/** The pixels that a box touches. A box that is a point, or lies off the bed, gets the nearest one. */
function pixelsOf([min, max]: Box, grid: Grid): Spans {
  const [[left, bottom], [right, top]] = [toPx(grid, min), toPx(grid, max)];
  const within = (from: number, to: number, size: number): [number, number] => {
    const first = clamp(Math.floor(from), 0, size - 1);
    return [first, clamp(Math.ceil(to), first + 1, size)];
  };
  const [[start, end], [firstRow, endRow]] = [
    within(left, right, grid.width),
    within(top, bottom, grid.height),
  ];
  const writer = new SpanWriter();
  for (let row = firstRow; row < endRow; row++) writer.add(row, start, end, 1);
  return writer.finish();
}
