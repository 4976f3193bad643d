import type { ReactNode } from "react";
import type { EventGrade, GradedEvent, Truth } from "../server/api.ts";
import { kindName, layersText, number } from "./words.ts";

/** Each grade has a symbol as well as a colour. The colours must match those of `[data-grade]` in the style sheet. */
export const EVENT_GRADES: Record<EventGrade, { sign: string; name: string; colour: string }> = {
  hit: { sign: "✓", name: "hit", colour: "#6cb8ff" },
  miss: { sign: "✕", name: "missed", colour: "#ff6b81" },
  false: { sign: "!", name: "false alarm", colour: "#ffffff" },
  faint: { sign: "~", name: "too faint to see", colour: "#98a4b1" },
  camera: { sign: "c", name: "fault of the camera", colour: "#98a4b1" },
};

/** Such as "Warp on part 1, layers 82–165: hit in layer 93". */
export function describeEvent(event: GradedEvent): string {
  const { kind, part, grade, caughtLayer } = event;
  const place = part === null ? "" : ` on part ${part}`;
  const when = caughtLayer === null ? "" : ` in layer ${number(caughtLayer)}`;
  return `${kindName(kind)}${place}, ${layersText(event)}: ${EVENT_GRADES[grade].name}${when}`;
}

export function GradeBadge({ grade }: { grade: EventGrade }): ReactNode {
  return (
    <span className="badge" data-grade={grade} aria-hidden>
      {EVENT_GRADES[grade].sign}
    </span>
  );
}

/** How many events have each grade, which is also the key to their signs. */
export function GradeCounts({ truth }: { truth: Truth }): ReactNode {
  const labels: [EventGrade, string][] = [
    ["hit", "Hits"],
    ["miss", "Misses"],
    ["false", "False alarms"],
    ["faint", "Too faint"],
    ["camera", "Camera"],
  ];
  const findings = truth.falseFindings.length;
  return (
    <span className="tally" role="status" aria-label="Score">
      {labels.map(([grade, label], at) => {
        const count = truth.events.filter((event) => event.grade === grade).length;
        return (
          (at < 3 || count > 0) && (
            <span key={grade}>
              <GradeBadge grade={grade} /> {label} <b>{number(count)}</b>
              {grade === "false" &&
                count > 0 &&
                ` (${number(findings)} ${findings === 1 ? "finding" : "findings"})`}
            </span>
          )
        );
      })}
    </span>
  );
}
