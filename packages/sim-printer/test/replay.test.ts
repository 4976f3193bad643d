import { expect, it } from "vitest";
import { Controller, Replay, steadyPace } from "../src/index.ts";
import { BENCH_TOP } from "./bench-top.ts";
import { manualClock } from "./manual-clock.ts";

/** Plays frames named like "3 recoat 1 2" (layer, phase, attempt, lamp) to a monitor that always gives one verdict. */
async function play(names, action) {
  const frames = names.map((name) => {
    const [layer, phase, attempt, lamp] = name.split(" ");
    const read = async () => ({ format: "png", width: 200, height: 160, data: Buffer.from(name) });
    return { layer: +layer, phase, attempt: +attempt, lamp: +lamp, bytes: 1, read };
  });
  const grid = { width: 120, height: 120, mmPerPx: 0.5 };
  const replay = new Replay({
    name: "old",
    grid,
    layerUm: 30,
    recoatDirection: "x",
    calibration: BENCH_TOP.camera,
    parts: [],
    references: new Map(),
    frames,
  });
  const clock = manualClock();
  const controller = new Controller(replay, { build: "b", clock, pace: steadyPace(Infinity) });
  controller.join("monitor", false);
  controller.start();
  const served = [];
  for (clock.advance(); controller.isAwaitingVerdict; clock.advance()) {
    const frame = await controller.nextFrame("monitor", served.length, 0);
    served.push(`${(await frame.picture()).data}`);
    if (frame.lamp === frame.lampCount)
      controller.judge("monitor", { ...frame, build: "b", action, reason: "" });
  }
  return { served, controller };
}

it("serves a recording in order, through its gaps, lamps and second strokes", async () => {
  const names = [
    "4 recoat 1 1",
    "4 recoat 1 2",
    "4 exposure 1 1",
    "5 recoat 1 1",
    "5 recoat 2 1",
    "5 exposure 1 1",
    "9 exposure 1 1",
    "12 recoat 1 1",
  ];
  const { served, controller } = await play(names, "continue");
  expect([served, controller.state, controller.cycle.simulation.layersBuilt]).toEqual([
    names,
    "completed",
    12,
  ]);
});

it.each(["recoat", "exposure"])(
  "serves frames of %s alone, and goes on when asked to recoat",
  async (phase) => {
    const names = [1, 2, 3].map((layer) => `${layer} ${phase} 1 1`);
    const { served, controller } = await play(names, "recoat");
    expect([served, controller.state, controller.cycle.phases]).toEqual([names, "completed", [phase]]);
  },
);

it("pauses on a verdict as a live machine does, but cannot spread again", async () => {
  const { served, controller } = await play(["1 recoat 1 1", "2 recoat 1 1"], "pause");
  expect([served.length, controller.state]).toEqual([1, "paused"]);
  expect(() => controller.obey({ action: "recoat" })).toThrow(
    expect.objectContaining({ code: "nothing-to-recoat" }),
  );
});
