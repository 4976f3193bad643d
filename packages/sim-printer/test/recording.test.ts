import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Controller, steadyPace } from "../src/index.ts";
import { simulate } from "./bench-top.ts";
import { manualClock } from "./manual-clock.ts";

const meddling = fc.constantFrom(
  { action: "pause" },
  { action: "recoat" },
  { action: "replace-blade" },
  { action: "set-dose", dose: 0.7 },
  { action: "set-dose", dose: 2 },
  { action: "set-exposure", exposure: 0.5 },
  { action: "exclude-part", part: 2 },
  { kind: "streak" },
  { kind: "debris" },
  { kind: "short-feed" },
  { kind: "frozen-frame" },
);
/** What the monitor says of each frame, and what the operator does before and after it says so. */
const turn = fc.record({
  verdict: fc.constantFrom("continue", "continue", "recoat", "pause"),
  before: fc.array(meddling, { maxLength: 1 }),
  after: fc.array(meddling, { maxLength: 2 }),
});

/** Builds five layers, and returns a checksum of every frame. */
async function build(scenario, turns, { monitored = true, attended = false } = {}) {
  const [clock, simulation] = [manualClock(), await simulate(scenario)];
  const controller = new Controller(simulation, { build: "b", clock, pace: steadyPace(1), layers: 5 });
  const meddle = (deeds = []) => {
    for (const deed of attended && !controller.cycle.outcome ? deeds : []) {
      if (deed.kind) simulation.inject(deed, 2);
      else if (deed.action !== "recoat" || controller.cycle.isCoated) controller.obey(deed);
    }
  };
  const frames = [];
  const photograph = simulation.photograph.bind(simulation);
  simulation.photograph = () => {
    const taken = photograph();
    frames.push(`${Object.values(controller.cycle.moment)} ${crc32(taken[0].image.data)}`);
    return taken;
  };
  if (monitored) controller.join("monitor", false);
  controller.start();
  for (let read = 0, tick = 0; !controller.cycle.outcome && tick < 500; tick++) {
    clock.advance(500);
    if (controller.isAwaitingVerdict) {
      const { verdict = "continue", before, after } = turns[read] ?? {};
      read = (await controller.nextFrame("monitor", read, 0)).sequence;
      meddle(before);
      controller.judge("monitor", { build: "b", ...controller.cycle.moment, action: verdict, reason: "" });
      meddle(after);
    }
    if (controller.needsOperator) meddle([{ action: "resume" }]);
  }
  return { frames, outcome: controller.cycle.outcome, simulation };
}

test("a recording gives the same frames with nobody at the machine, with or without its monitor", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(turn, { minLength: 8, maxLength: 12 }), async (turns) => {
      const live = await build({}, turns, { attended: true });
      const saved = JSON.parse(JSON.stringify(live.simulation.recording()));
      for (const monitored of [true, false]) {
        const replay = await build(saved, turns, { monitored });
        expect([replay.outcome, replay.frames]).toEqual(["completed", live.frames]);
        expect(replay.simulation.recording()).toEqual(saved);
      }
    }),
    { seed: 6, numRuns: 15 },
  );
});

test("a fault that cannot be injected is refused, and leaves no trace", async () => {
  const simulation = await simulate();
  expect(() => simulation.inject({ kind: "warp", part: 9 })).toThrow("there is no part 9");
  expect(() => simulation.inject({ kind: "debris", at: [900, 1] })).toThrow("off the plate");
  expect(() => simulation.inject({ kind: "strek" })).toThrow("streak");
  expect(simulation.recording().faults).toEqual([]);
});

test("the camera's exposure scales the light, up to white", async () => {
  const greys = [];
  for (const exposure of [0.5, 1, 4]) {
    const simulation = await simulate({ actions: [{ layer: 0, action: "set-exposure", exposure }] });
    simulation.recoat();
    const { data, width, height } = simulation.photograph()[0].image;
    const row = data.subarray((width * height) / 2 + 60, (width * height) / 2 + 140);
    greys.push(row.reduce((sum, grey) => sum + grey, 0) / row.length);
  }
  expect(greys[0] / greys[1]).toBeCloseTo(0.5, 1);
  expect(greys[2]).toBeGreaterThan(250);
});
