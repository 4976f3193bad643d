import type { ReactNode } from "react";
import type { FileTable } from "../../server/setup/api.ts";
import { ACTIONS, number, PHASES } from "../words.ts";
import { useVerdict } from "./queries.ts";

interface Props {
  row: FileTable["files"][number];
  /** As JSON. */
  answers: string;
  isShown: boolean;
  onShow(): void;
}

/** One frame as the monitor would see and judge it under these answers. */
export function VerdictCard({ row, answers, isShown, onShow }: Props): ReactNode {
  const { data: verdict, error, isFetching } = useVerdict(answers, row.file);
  const [widthMm, depthMm] = verdict
    ? [verdict.grid.width, verdict.grid.height].map((pixels) => pixels * verdict.grid.mmPerPx)
    : [1, 1];
  const findings = verdict?.defects.length ?? 0;
  const metal =
    row.phase === "exposure" && verdict?.judged ? ` ${number(verdict.metalMm2)} mm² of metal.` : "";
  return (
    <li aria-busy={isFetching} aria-current={isShown}>
      <button onClick={onShow} title={`${row.file}\n${verdict?.reason ?? ""}`}>
        <svg viewBox={`0 0 ${widthMm} ${depthMm}`} aria-hidden>
          {verdict?.picture && (
            <image href={verdict.picture} width={widthMm} height={depthMm} preserveAspectRatio="none" />
          )}
          {verdict?.defects.map(({ outline }, at) => (
            <path
              key={at}
              d={outline.map((ring) => `M${ring.map(([x, y]) => `${x} ${depthMm - y}`).join(" ")}Z`).join("")}
            />
          ))}
        </svg>
        <strong data-action={verdict?.action}>
          {verdict
            ? verdict.judged
              ? ACTIONS[verdict.action]
              : "Cannot judge"
            : error
              ? "No verdict"
              : "Judging…"}
          {findings > 0 && <small> {findings === 1 ? "1 finding" : `${findings} findings`}</small>}
        </strong>
        <span className="muted">
          Layer {number(row.layer)}, {row.phase && PHASES[row.phase].toLowerCase()}
        </span>
        <span className={error ? "error" : "reason"}>
          {error?.message ?? (verdict && verdict.reason + metal)}
        </span>
      </button>
    </li>
  );
}
