import type { Chart, ChartName, BuildJob } from "@bedtwin/monitor";
import { scaleLinear } from "d3-scale";
import { area, line } from "d3-shape";
import { memo, type ReactNode, useMemo } from "react";
import type { LayerView, BuildProgress, TrendColumn } from "../../server/api.ts";
import { useTrend } from "../data/use-trend.ts";
import { chartValueText } from "../parts/value-text.ts";
import { type LayerSpan, viewBoxOf } from "./layer-span.ts";

const SHOWN_SHARE = 0.97;
/** Traces are drawn in pieces, so that only the last is made and painted again when a layer is added. */
const PIECE_COLUMNS = 16;

interface Props {
  progress: BuildProgress;
  part: number;
  view?: LayerView;
  span: LayerSpan;
}

/** One part's metrics, against the limits for its own section, and the range of all parts. */
export function Charts({ progress, part, view, span }: Props): ReactNode {
  const columns = useTrend(progress, part);
  const { charts } = progress;
  const usual = useMemo(() => charts.map((chart) => usualError(columns, chart)), [charts, columns]);
  const reading = view?.parts.find(({ id }) => id === part);
  const inView = columns.findLast(({ firstLayer }) => firstLayer <= (view?.exposedLayer ?? 0));
  return (
    <div className="charts" role="group" aria-label="Charts">
      {charts.map((chart, at) => {
        const { name, title, shortTitle = title, meaning } = chart;
        const limit = inView?.limits[name]?.at(-1);
        const [low, high] = rangeOf(usual[at], chart);
        return (
          <div key={name} className="track-row chart" role="group" aria-label={shortTitle}>
            <span title={meaning}>
              {shortTitle} <b>{chartValueText(chart, reading?.[name])}</b>
            </span>
            <div>
              {limit !== undefined ? (
                <i style={{ top: `${(100 * (high - limit)) / (high - low)}%` }}>
                  {chartValueText(chart, limit, 0).replace("+", "±")}
                </i>
              ) : (
                reading && inView && <i title="A thin wall has no such limit">thin</i>
              )}
              <Traces columns={columns} name={name} low={low} high={high} viewBox={viewBoxOf(span)} />
            </div>
          </div>
        );
      })}
    </div>
  );
}

/** Chooses the part, and says what the charts' marks are. */
export function ChartKey({
  job: { parts },
  part,
  onPart,
}: {
  job: BuildJob;
  part: number;
  onPart(id: number): void;
}): ReactNode {
  return (
    <span className="chart-key">
      <select aria-label="Part" value={part} onChange={({ target }) => onPart(Number(target.value))}>
        {parts.map(({ id, name }) => (
          <option key={id} value={id}>
            {id} · {name}
          </option>
        ))}
      </select>
      <span className="own">This part</span>
      {parts.length > 1 && <span className="all">All parts</span>}
      <span
        className="limit"
        title="It follows the part's section. A thin wall has none, and is judged by its outline."
      >
        Its limit
      </span>
    </span>
  );
}

/** How far from the ideal the part's limits and all but its most extreme values lie. Those are drawn at the chart's edge. */
function usualError(columns: TrendColumn[], { name, ideal }: Chart): number {
  const errors = columns.flatMap(({ part }) => part[name] ?? []).map((value) => Math.abs(value - ideal));
  const allowed = columns.flatMap(({ limits }) => limits[name] ?? []).map((limit) => Math.abs(limit - ideal));
  return Math.max(errors.sort((a, b) => a - b)[Math.floor(SHOWN_SHARE * errors.length)] ?? 0, ...allowed);
}

function rangeOf(usual: number, { ideal, limits }: Chart): [low: number, high: number] {
  const allowed = Math.abs(limits[0] - ideal);
  // Whole multiples of the limit keep the scale still while a build grows.
  const times = Math.max(2, Math.ceil(usual / allowed));
  const ends = [ideal, ...limits.map((limit) => ideal + times * (limit - ideal))];
  // The margin keeps the ideal clear of the edge.
  const margin = 0.1 * times * allowed;
  return [Math.min(...ends) - margin, Math.max(...ends) + margin];
}

interface TraceProps {
  columns: TrendColumn[];
  name: ChartName;
  low: number;
  high: number;
  viewBox: string;
}

const Traces = memo(({ columns, viewBox, ...scale }: TraceProps) => {
  // Each begins with the last column of the one before, to which it is thus joined.
  const pieces = Array.from({ length: Math.ceil(columns.length / PIECE_COLUMNS) }, (_, at) =>
    columns.slice(Math.max(0, at * PIECE_COLUMNS - 1), (at + 1) * PIECE_COLUMNS),
  );
  const trace = (of: PieceProps["of"]): ReactNode =>
    pieces.map((piece, at) => <Piece key={at} columns={piece} of={of} {...scale} />);
  return (
    <svg viewBox={viewBox} preserveAspectRatio="none" aria-hidden>
      <g className="all">{trace("all")}</g>
      <g className="own">{trace("part")}</g>
      {trace("limits")}
    </svg>
  );
});

type PieceProps = Omit<TraceProps, "viewBox"> & { of: "all" | "part" | "limits" };

const Piece = memo(({ columns, of, name, low, high }: PieceProps) => {
  const yOf = scaleLinear([high, low], [0, 1]).clamp(true);
  const ends = (column: TrendColumn): number[] | undefined => column[of][name]?.map((value) => yOf(value));
  if (of !== "limits") return <path d={bandPath(columns, ends)} />;
  return (
    <path
      className="limit"
      d={[0, 1].map((side) => limitPath(columns, (column) => ends(column)?.[side])).join("")}
    />
  );
}, isSamePiece);

/** A column that has been fetched again is another object. */
function isSamePiece(a: PieceProps, b: PieceProps): boolean {
  const [before, after] = [a, b].map(({ columns, name, low, high }) => [name, low, high, ...columns]);
  return before.length === after.length && before.every((value, at) => value === after[at]);
}

/** A layer's edge, with the two ends of the band there. Without them, the band is broken. */
type BandEdge = [x: number, ends?: number[]];

const bandArea = area<BandEdge>(
  ([x]) => x,
  ([, ends]) => ends![0],
  ([, ends]) => ends![1],
).defined(([, ends]) => ends !== undefined);

const limitLine = line<BandEdge>(
  ([x]) => x,
  ([, ends]) => ends![0],
).defined(([, ends]) => ends !== undefined);

/** Steps from each column's lowest to its highest value, broken where nothing was measured. */
function bandPath(columns: TrendColumn[], extremesOf: (column: TrendColumn) => number[] | undefined): string {
  return bandArea(edgesOf(columns, extremesOf)) ?? "";
}

function limitPath(columns: TrendColumn[], limitOf: (column: TrendColumn) => number | undefined): string {
  const listed = (limit?: number): number[] | undefined => (limit === undefined ? undefined : [limit]);
  return limitLine(edgesOf(columns, (column) => listed(limitOf(column)))) ?? "";
}

function edgesOf(columns: TrendColumn[], endsOf: (column: TrendColumn) => number[] | undefined): BandEdge[] {
  return columns.flatMap((column, at): BandEdge[] => {
    const [left, ends] = [column.firstLayer - 1, endsOf(column)];
    const gap: BandEdge[] = columns[at - 1]?.lastLayer === left ? [] : [[left]];
    return [...gap, [left, ends], [column.lastLayer, ends]];
  });
}
