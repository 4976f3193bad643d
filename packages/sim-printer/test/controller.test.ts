import { setImmediate } from "node:timers/promises";
import { bedToImage, splitSpans } from "@bedtwin/scene";
import { describe, expect, it } from "vitest";
import { Controller, SILENCE_MS, steadyPace, timesRealTime } from "../src/index.ts";
import { BENCH_TOP, simulate } from "./bench-top.ts";
import { manualClock } from "./manual-clock.ts";

async function machine({ pace = steadyPace(Infinity), layers, monitored = true, scenario } = {}) {
  const clock = manualClock();
  const controller = new Controller(await simulate(scenario), { build: "b", clock, pace, layers });
  if (monitored) controller.join("monitor", false);
  controller.start();
  clock.advance();
  let read = 0;
  return {
    clock,
    controller,
    at: () => Object.values(controller.cycle.moment).join(" "),
    async answer(action, reason = "") {
      read = (await controller.nextFrame("monitor", read, 0)).sequence;
      controller.judge("monitor", { build: "b", ...controller.cycle.moment, action, reason });
      clock.advance();
    },
  };
}

const refused = (code) => expect.objectContaining({ code });

describe("without a monitor", () => {
  it("simply builds", async () => {
    const { controller } = await machine({ monitored: false });
    expect([controller.state, controller.cycle.simulation.layersBuilt]).toEqual(["completed", 10]);
    expect(controller.feed.lastSequence).toBe(20);
  });

  it("completes after the layers that were asked for", async () => {
    const { controller, at } = await machine({ monitored: false, layers: 3 });
    expect([controller.state, at()]).toEqual(["completed", "3 exposure 1"]);
  });

  it("takes a real machine's time, divided by the speed", async () => {
    const { clock, at } = await machine({ monitored: false, pace: timesRealTime(10) });
    clock.advance(899);
    expect(at()).toMatch(/^0 /);
    clock.advance(1);
    expect(at()).toBe("1 recoat 1");
    // One second to start, and 226 mm² at 100 mm² a second.
    clock.advance(315);
    expect(at()).toBe("1 recoat 1");
    clock.advance(25);
    expect(at()).toBe("1 exposure 1");
  });

  it("takes no photograph of a step that a scripted abort prevented", async () => {
    const { controller } = await machine({
      monitored: false,
      scenario: { actions: [{ layer: 2, action: "abort" }] },
    });
    expect([controller.state, controller.feed.lastSequence]).toEqual(["stopped", 3]);
  });
});

describe("with a monitor", () => {
  it("takes each step only after the verdict on the one before", async () => {
    const { clock, answer, at } = await machine();
    clock.advance(5000);
    expect(at()).toBe("1 recoat 1");
    await answer("continue");
    expect(at()).toBe("1 exposure 1");
    await answer("alarm");
    expect(at()).toBe("2 recoat 1");
  });

  it("refuses verdicts that are stale, early, repeated, for another build or from another client", async () => {
    const { controller, answer } = await machine();
    await answer("continue");
    const right = { build: "b", layer: 1, phase: "exposure", attempt: 1, action: "continue", reason: "" };
    for (const wrong of [{ phase: "recoat" }, { layer: 2 }, { attempt: 2 }, { build: "other" }])
      expect(() => controller.judge("monitor", { ...right, ...wrong })).toThrow(refused("stale-verdict"));
    expect(() => controller.judge("stranger", right)).toThrow(refused("not-joined"));
    controller.judge("monitor", right);
    expect(() => controller.judge("monitor", { ...right, action: "pause" })).toThrow(
      refused("stale-verdict"),
    );
    expect(controller.state).toBe("building");
  });

  it("pauses before the next stroke when an exposure is judged so, until it is resumed", async () => {
    const { clock, controller, answer, at } = await machine();
    await answer("continue");
    await answer("pause", "Part 1 has lifted.");
    clock.advance(5000);
    expect([controller.state, controller.reason, at()]).toEqual([
      "paused",
      "Part 1 has lifted.",
      "1 exposure 1",
    ]);
    controller.resume();
    clock.advance();
    expect([controller.state, at()]).toEqual(["building", "2 recoat 1"]);
  });

  it("recoats when asked to, but not for ever", async () => {
    const { controller, answer, at } = await machine();
    await answer("recoat");
    expect(at()).toBe("1 recoat 2");
    for (let more = 0; more < 4; more++) await answer("recoat");
    expect([controller.state, at()]).toEqual(["paused", "1 recoat 5"]);
  });

  it("lets an operator recoat a paused layer and look at it before going on", async () => {
    const { clock, controller, answer, at } = await machine();
    await answer("pause");
    controller.recoat();
    clock.advance();
    await answer("continue");
    expect([controller.state, at()]).toEqual(["paused", "1 recoat 2"]);
    controller.resume();
    clock.advance();
    expect(at()).toBe("1 exposure 2");
    expect(() => controller.recoat()).toThrow(refused("nothing-to-recoat"));
  });

  it("pauses when the monitor goes silent, and goes on when one joins", async () => {
    const { clock, controller, at } = await machine();
    clock.advance(SILENCE_MS);
    expect([controller.state, controller.reason, at()]).toEqual([
      "paused",
      "The monitor went silent.",
      "1 recoat 1",
    ]);
    expect(controller.join("second", false)).toBe(0);
    clock.advance();
    expect([controller.state, controller.isAwaitingVerdict, at()]).toEqual(["building", true, "1 recoat 1"]);
  });

  it("drops a monitor that keeps asking but never answers, and tells it so", async () => {
    const { clock, controller } = await machine();
    for (let ms = 0; ms < SILENCE_MS; ms += 1000) {
      await controller.nextFrame("monitor", 0, 0);
      clock.advance(1000);
    }
    expect([controller.state, controller.isWaitingForMonitor]).toEqual(["paused", true]);
    await expect(controller.nextFrame("monitor", 0, 0)).rejects.toEqual(refused("not-joined"));
  });

  it("keeps a monitor that is silent while it owes nothing, but lets another take its place", async () => {
    const { clock, controller, answer, at } = await machine();
    await answer("pause");
    clock.advance(3 * SILENCE_MS);
    controller.resume();
    clock.advance();
    expect([controller.state, controller.isAwaitingVerdict, at()]).toEqual([
      "building",
      true,
      "1 exposure 1",
    ]);
    await answer("pause");
    clock.advance(SILENCE_MS);
    controller.join("second", false);
    await expect(controller.nextFrame("monitor", 2, 0)).rejects.toEqual(refused("not-joined"));
  });

  it("goes on for a monitor that judges without ever calling for a frame", async () => {
    const { clock, controller } = await machine();
    while (controller.isAwaitingVerdict) {
      controller.judge("monitor", { build: "b", ...controller.cycle.moment, action: "continue", reason: "" });
      clock.advance();
    }
    expect([controller.state, controller.isIdle]).toEqual(["completed", true]);
  });

  it("takes no second verdict on a moment from a monitor that has joined again", async () => {
    const { clock, controller, answer } = await machine({ pace: steadyPace(1) });
    clock.advance(500);
    await answer("continue");
    controller.leave("monitor", "disconnected");
    controller.join("monitor", false);
    const again = { build: "b", ...controller.cycle.moment, action: "pause", reason: "" };
    expect(() => controller.judge("monitor", again)).toThrow(refused("stale-verdict"));
  });

  it("exposes nothing while the camera is closed, and says why", async () => {
    const { clock, controller, answer, at } = await machine();
    await answer("continue");
    controller.camera.set("monitor", { isOpen: false });
    await answer("continue");
    clock.advance(SILENCE_MS);
    expect([at(), controller.feed.lastSequence]).toEqual(["2 recoat 1", 2]);
    expect(controller.reason).toBe("The camera took no frame for the monitor to judge.");
    controller.camera.set("operator", { isOpen: true });
    expect(controller.feed.latest).toMatchObject([{ sequence: 3, layer: 2, phase: "recoat" }]);
  });

  it("reads out a window of the sensor, with a calibration to match", async () => {
    const camera = {
      ...BENCH_TOP.camera,
      distortion: 0.1,
      higherDistortion: [0.05, -0.02],
      axisOffsetPx: [3, -2],
    };
    const { controller } = await machine({ scenario: { machine: { ...BENCH_TOP, camera } } });
    controller.camera.resize("monitor", 101, 60);
    controller.camera.trigger("monitor");
    const [whole, window] = await Promise.all(
      [1, 2].map((sequence) => controller.feed.frame(sequence).picture()),
    );
    expect(window.data.subarray(-101)).toEqual(whole.data.subarray(109 * 200 + 49, 109 * 200 + 150));
    const [inWhole, inWindow] = [new Float64Array(2), new Float64Array(2)];
    bedToImage(camera)(0.3, 0.6, inWhole);
    bedToImage(controller.camera.calibration)(0.3, 0.6, inWindow);
    expect([inWhole[0] - inWindow[0], inWhole[1] - inWindow[1]]).toEqual([
      expect.closeTo(49),
      expect.closeTo(50),
    ]);
  });

  it("keeps a verdict's pause when the monitor is replaced", async () => {
    const { controller, answer } = await machine();
    await answer("pause", "Debris.");
    expect(() => controller.join("second", false)).toThrow(refused("monitor-present"));
    controller.leave("monitor", "disconnected");
    controller.join("second", false);
    expect([controller.state, controller.reason]).toEqual(["paused", "Debris."]);
  });

  it("does not go on unwatched when it is resumed from a pause during which its monitor was lost", async () => {
    const { clock, controller, answer, at } = await machine();
    await answer("pause", "Debris.");
    controller.leave("monitor", "disconnected");
    controller.resume();
    clock.advance();
    expect([controller.reason, at()]).toEqual(["The monitor disconnected.", "1 recoat 1"]);
    controller.resume();
    clock.advance();
    expect(controller.state).toBe("completed");
  });

  it("leaves an excluded part out of later references", async () => {
    const { controller, answer } = await machine();
    expect(() => controller.act({ action: "exclude-part", part: 3 })).toThrow(refused("unknown-part"));
    controller.act({ action: "exclude-part", part: 1 });
    await answer("continue");
    const idsAfter = async (after) => [
      ...splitSpans((await controller.feed.next(after, 0)).reference).keys(),
    ];
    expect([await idsAfter(0), await idsAfter(1)]).toEqual([[1, 2], [2]]);
  });
});

it("makes a client that has not joined wait for its frames while a step is due", async () => {
  const { clock, controller } = await machine();
  controller.judge("monitor", { build: "b", ...controller.cycle.moment, action: "continue", reason: "" });
  const served = [];
  const ask = (client) => controller.nextFrame(client, 0, 0).then(() => served.push(client));
  const [first, second] = ["first", "second", "monitor"].map(ask);
  await first;
  for (let turn = 0; turn < 5; turn++) await setImmediate();
  expect(served).toEqual(["monitor", "first"]);
  clock.advance();
  await second;
});

describe("with an observer", () => {
  async function observed() {
    const { clock, controller } = await machine({ monitored: false, pace: steadyPace(1000) });
    controller.join("observer", true);
    clock.advance(1000);
    return { clock, controller };
  }

  it("runs ahead only as far as its frames are kept", async () => {
    const { clock, controller } = await observed();
    expect(controller.feed.lastSequence).toBe(6);
    for (let after = 0; after < 20; after++) {
      expect((await controller.nextFrame("observer", after, 0)).sequence).toBe(after + 1);
      clock.advance(1000);
    }
    await expect(controller.nextFrame("observer", 20, 0)).rejects.toEqual(refused("build-over"));
  });

  it("keeps older frames for one that comes back, up to a limit", async () => {
    const { clock, controller } = await observed();
    controller.leave("observer", "disconnected");
    clock.advance(1000);
    expect([controller.state, controller.feed.oldestSequence]).toEqual(["completed", 1]);
    for (let more = 0; more < 20; more++) controller.feed.publish([{ bytes: 8e6 }], new Uint16Array());
    expect((await controller.feed.next(0, 0)).sequence).toBe(33);
  });

  it("builds on when the observer goes silent", async () => {
    const { clock, controller } = await observed();
    clock.advance(SILENCE_MS);
    expect(controller.state).toBe("completed");
  });
});

describe("an order that names its moment", () => {
  async function held() {
    const rig = await machine();
    await rig.answer("pause", "Powder is short.");
    const order = (action, thenResume = false) => {
      const given = { build: "b", moment: rig.controller.cycle.moment, order: { action }, thenResume };
      return () => rig.controller.answer(structuredClone(given));
    };
    return { ...rig, order };
  }

  it("recoats and resumes once however often it is sent, and never ends the next hold", async () => {
    const { controller, clock, at, answer, order } = await held();
    const [agree, ignore] = [order("recoat", true), order("resume")];
    agree();
    agree();
    clock.advance();
    await answer("pause", "Powder is still short.");
    agree();
    expect(ignore).toThrow(refused("stale-order"));
    clock.advance();
    expect([controller.reason, at()]).toEqual(["Powder is still short.", "1 recoat 2"]);
    expect(controller.log.map((entry) => entry.order.action)).toEqual(["recoat", "resume"]);
  });

  it("cannot resume from a frame that has no verdict yet, and the pause no longer cites the old stroke", async () => {
    const { controller, clock, answer, order } = await held();
    order("recoat")();
    clock.advance();
    expect(order("resume")).toThrow(refused("stale-order"));
    await answer("continue");
    expect(controller.reason).toBe("Layer 1 has been spread again.");
    order("resume")();
    expect(controller.state).toBe("building");
  });

  it("may pause or abort later in its own build, and in no other", async () => {
    const { controller, clock, order } = await held();
    const [moment, abort] = [controller.cycle.moment, order("abort")];
    order("resume")();
    clock.advance();
    const foreign = { build: "earlier", moment, order: { action: "abort" }, thenResume: false };
    expect(() => controller.answer(foreign)).toThrow(refused("stale-order"));
    abort();
    abort();
    expect(controller.state).toBe("stopped");
  });
});
