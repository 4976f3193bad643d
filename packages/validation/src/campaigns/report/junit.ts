import { html as xml } from "@bedtwin/monitor/reporting";
import type { Validation } from "../summary.ts";

/** XML escapes as HTML does. Under another name, the formatter leaves its line breaks alone. */

/** One test case for each criterion. */
export function junitXml({ campaign, monitor, criteria }: Validation): string {
  const suite = `bedtwin validate ${campaign}`;
  const failures = criteria.filter(({ passed }) => !passed).length;
  const cases = criteria.map(({ title, passed, result, interval, basis, required }) => {
    const found = [result, interval && `95% interval ${interval}`, basis].filter(Boolean).join("; ");
    return xml`
    <testcase classname="${suite}" name="${title}: ${required}">
      ${passed ? xml`<system-out>${found}</system-out>` : xml`<failure type="criterion" message="${found}" />`}
    </testcase>`;
  });
  const document = xml`<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="${criteria.length}" failures="${failures}">
  <testsuite name="${suite}" tests="${criteria.length}" failures="${failures}" errors="0" skipped="0">
    <properties><property name="monitor" value="${monitor}" /></properties>${cases}
  </testsuite>
</testsuites>
`;
  // A failed monitor's stderr may hold control characters, which XML forbids even when escaped.
  return String(document).replaceAll(/[^\P{Cc}\n]/gu, " ");
}
