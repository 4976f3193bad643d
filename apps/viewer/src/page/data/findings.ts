import type { Finding } from "../../server/api.ts";

/** The findings to name where there is no room to name them all. */
export function largestOfEachKind(findings: Finding[]): Finding[] {
  const bySize = findings.toSorted((a, b) => a.areaMm2 - b.areaMm2);
  return [...new Map(bySize.map((finding) => [finding.kind, finding])).values()];
}
