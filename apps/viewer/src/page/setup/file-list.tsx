import { type ReactNode, useEffect, useRef } from "react";
import type { FileTable } from "../../server/setup/api.ts";
import { clamp } from "../clamp.ts";
import { PHASES } from "../words.ts";

/** A build may have many thousands of files, so only this many round the shown one are listed. */
const MOST_ROWS = 300;

interface Props {
  files: FileTable["files"];
  shown: number;
  onShow(index: number): void;
}

/** Which job, layer and phase each file is taken to show. */
export function FileList({ files, shown, onShow }: Props): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const first = clamp(shown - MOST_ROWS / 2, 0, Math.max(0, files.length - MOST_ROWS));
  const hasJobs = files.some(({ job }) => job !== files[0].job);
  const hasLamps = files.some(({ lamp }) => lamp > 1);
  useEffect(() => {
    const row = list.current!.querySelectorAll<HTMLElement>("tbody tr")[shown - first];
    // `scrollIntoView` would scroll the page too.
    list.current!.scrollTop = row.offsetTop - list.current!.clientHeight / 2;
  }, [shown, first]);
  return (
    <div className="file-list" ref={list}>
      <table aria-label="Files">
        <thead>
          <tr>
            <th>File</th>
            {hasJobs && <th>Job</th>}
            <th className="number">Layer</th>
            <th>Taken</th>
            {hasLamps && <th className="number">Lamp</th>}
          </tr>
        </thead>
        <tbody>
          {files.slice(first, first + MOST_ROWS).map(({ file, job, layer, phase, lamp, attempt }, at) => (
            <tr key={file} aria-current={first + at === shown}>
              <td className="file">
                <button className="pick" title={file} onClick={() => onShow(first + at)}>
                  <bdi>{file}</bdi>
                </button>
              </td>
              {hasJobs && <td>{job}</td>}
              <td className="number">{layer}</td>
              <td>
                {phase ? PHASES[phase] : "?"}
                {attempt > 1 && `, try ${attempt}`}
              </td>
              {hasLamps && <td className="number">{lamp}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
