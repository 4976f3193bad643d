import { LINK_FAULT_KINDS } from "@bedtwin/scene";
import { expect, it } from "vitest";
import { buildThrough, momentsOf, tall } from "../../packages/validation/test/faulty-build.ts";

it("stores every layer once or lists it as missed through 200 faults, and the printer waits for each verdict", async () => {
  const link = [{ kind: "random", count: 200, maxSeconds: 0.1 }];
  const { printer, stored, report, breaches } = await buildThrough({ parts: tall(120), link });
  const struck = printer.linkFaults;
  expect([struck.length, new Set(struck.map(({ kind }) => kind))]).toEqual([200, new Set(LINK_FAULT_KINDS)]);
  expect([report.outcome, breaches]).toEqual(["completed", []]);
  expect(stored.map((name) => name.replace(" missed", ""))).toEqual(momentsOf(120));

  // Only a frame that was lost, or damaged three times or more, may be missed.
  const missed = stored.filter((name) => name.endsWith("missed"));
  const at = (name, kind) =>
    struck.filter((fault) => fault.kind === kind && `${fault.layer} ${fault.phase}` === name);
  const isLost = (name) => at(name, "lost-frame").length > 0;
  const isSpoilt = (name) => at(name, "corrupt-frame").reduce((sum, { times }) => sum + times, 0) >= 3;
  const named = (test) =>
    momentsOf(120)
      .filter(test)
      .map((name) => `${name} missed`);
  expect(missed).toEqual(expect.arrayContaining(named(isLost)));
  expect(named((name) => isLost(name) || isSpoilt(name))).toEqual(expect.arrayContaining(missed));
  expect(report.missed.map(({ layer, phase }) => `${layer} ${phase} missed`)).toEqual(missed);
});

it("gives a slowed observer each of 1,000 layers at full speed, once and in order", async () => {
  const { stored } = await buildThrough({ parts: tall(1000) }, {}, { observeOnly: true, slowMs: 2 });
  expect(stored).toEqual(momentsOf(1000));
});
