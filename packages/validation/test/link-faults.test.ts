import { LINK_CUES, LINK_FAULT_KINDS } from "@bedtwin/scene";
import { linkFaultsOf } from "@bedtwin/sim-printer";
import { expect, it } from "vitest";
import { BENCH_TOP, simulate } from "../../sim-printer/test/bench-top.ts";
import { buildThrough, momentsOf } from "./faulty-build.ts";

it("stores each moment once through every cut, delay and bad status, at every point of the handshake", async () => {
  const link = ["dropped-connection", "restart", "delay", "bad-status"]
    .flatMap((kind) =>
      LINK_CUES.map((on) => ({ kind, on, ...(kind !== "dropped-connection" && { seconds: 0.05 }) })),
    )
    .map((fault, at) => ({ ...fault, layer: 10 - (at >> 1), phase: at % 2 ? "recoat" : "exposure" }));
  const { printer, stored, report, breaches, notes } = await buildThrough({ link });
  expect(printer.linkFaults).toHaveLength(12);
  expect([report.outcome, report.missed, breaches]).toEqual(["completed", [], []]);
  expect(stored).toEqual(momentsOf(10));
  expect(notes.join()).toMatch(/Lost the printer.*is back/);
});

it("lists lost frames as missed, asks again for damaged ones, and ignores repeats and the clock", async () => {
  const light = { lamps: [{ azimuthDeg: 0 }, { azimuthDeg: 90 }], framePerLamp: true };
  const link = [
    { kind: "lost-frame", layer: 1 },
    { kind: "lost-frame", layer: 2, lamp: 1 },
    { kind: "corrupt-frame", layer: 2, phase: "exposure", times: 2 },
    { kind: "corrupt-frame", layer: 3, times: 3 },
    { kind: "repeated-frame", layer: 3, phase: "exposure" },
    { kind: "clock-jump", layer: 4, seconds: -86_400 },
    { kind: "lost-frame", layer: 4, phase: "exposure", lamp: 2 },
  ];
  const scenario = {
    machine: { ...BENCH_TOP, look: { light } },
    link,
    actions: [{ layer: 4, action: "replace-blade" }],
  };
  const { store, stored, report, breaches, notes } = await buildThrough(scenario, { layers: 4 });
  expect(stored.join()).toBe(
    "1 recoat missed,1 exposure,2 recoat missed,2 exposure,3 recoat missed,3 exposure,4 recoat,4 exposure missed",
  );
  expect([report.outcome, report.missed.length, breaches]).toEqual(["completed", 4, []]);
  expect(notes).toContain("The frame after recoat of layer 3 came damaged 3 times.");

  const twin = await simulate(scenario);
  for (const step of ["recoat", "expose", "recoat", "expose"]) twin[step]();
  const [kept] = store.pictures.at(1, { layer: 2, phase: "exposure", attempt: 1 });
  expect(Buffer.compare(kept.data, twin.photograph()[0].image.data)).toBe(0);
  expect(Date.now() - Date.parse(store.operatorActions(1)[0].at)).toBeGreaterThan(86_000_000);
});

it("joins again when a delay outlasts the printer's patience", async () => {
  const link = LINK_CUES.map((on, at) => ({ kind: "delay", layer: at + 1, on, seconds: 0.6 }));
  const { stored, report, breaches, pauses } = await buildThrough({ link }, { layers: 4, silenceMs: 400 });
  expect([report.outcome, stored, breaches]).toEqual(["completed", momentsOf(4), []]);
  expect(pauses).toContain("The monitor went silent.");
});

it("lets an observer catch up on what went by, and list what is lost", async () => {
  const link = [
    { kind: "lost-frame", layer: 1 },
    { kind: "restart", layer: 3, seconds: 0.1 },
  ];
  const { stored } = await buildThrough({ link }, {}, { observeOnly: true });
  expect(stored).toEqual(momentsOf(10).with(0, "1 recoat missed"));
});

it("draws the same faults from the same seed, and one more changes none of them", () => {
  const drawn = (seed, count) =>
    linkFaultsOf({ seed, link: [{ kind: "random", count, layers: [5, 99], maxSeconds: 1 }] }, 20);
  expect(drawn(0, 101).slice(0, 100)).toEqual(drawn(0, 100));
  expect(drawn(1, 100)).not.toEqual(drawn(0, 100));
  expect(new Set(drawn(0, 100).map(({ kind }) => kind))).toEqual(new Set(LINK_FAULT_KINDS));
  expect(drawn(0, 100).every(({ layer }) => layer >= 5 && layer <= 20)).toBe(true);
  expect(() => linkFaultsOf({ seed: 0, link: [{ kind: "delay", layer: 21 }] }, 20)).toThrow(
    "the build has 20",
  );
});
