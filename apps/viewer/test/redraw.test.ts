import { Rectifier, encodeGrey, planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { jpegCopies } from "@bedtwin/monitor";
import { expect, test } from "vitest";
import { job, result, viewedStore } from "./fixture.ts";

test("a frame that was not kept is drawn again as it was, or not at all", async () => {
  const { store, viewer } = await viewedStore();
  const scenario = await loadScenario({
    seed: 3,
    parts: [{ id: 1, shape: "cylinder", diameterMm: 20, heightMm: 1, at: [100, 100] }],
    faults: [{ kind: "debris", layer: 2, at: [60, 60], sizeMm: 4 }],
  });
  const plan = await planBuild(scenario);
  const { grid, machine } = plan;
  const simulation = new Simulation(scenario, plan);
  const id = store.beginBuild(job({ grid, calibration: machine.camera }), "folder");
  const rectifier = new Rectifier(machine.camera, grid);
  const seen = {};
  for (const step of ["recoat", "expose", "recoat", "recoat", "expose", "recoat"]) {
    simulation[step]();
    const { layer, phase, attempt } = simulation.surface;
    store.addResult(id, result(layer, { phase, attempt }));
    if (phase !== "recoat") continue;
    const { image } = simulation.photograph()[0];
    const [kept] = await jpegCopies({ beds: [rectifier.rectify(image)] });
    seen[`${layer} ${attempt}`] = { rectified: kept.data, raw: await encodeGrey(image, "jpeg") };
    if (layer === 3) await store.pictures.add(id, { layer, phase, attempt }, [kept]);
  }
  const get = async (path) => (await fetch(`${viewer.url}api/builds/${id}/layers/${path}`)).json();
  const isSame = ({ jpeg }, bytes) => Buffer.from(jpeg, "base64").equals(bytes);

  store.setExtra(id, { scenario: simulation.recording(), truth: [] });
  expect((await get("2?phase=recoat")).frame).toMatchObject({ isRedrawable: true, photo: { layer: 3 } });
  expect((await get("3")).frame.isRedrawable).toBe(false);
  expect((await get("3?raw=1")).frame.isRedrawable).toBe(true);
  expect(isSame(await get("2/redrawn?phase=recoat&attempt=2"), seen["2 2"].rectified)).toBe(true);
  const raw = await get("2/redrawn?phase=recoat&attempt=1&raw=1");
  expect(isSame(raw, seen["2 1"].raw)).toBe(true);
  expect(raw.lattice[0][0]).toEqual(machine.camera.corners[0].map((px) => expect.closeTo(px)));
  expect(await get("2/redrawn?phase=recoat&attempt=3")).toEqual({
    error: expect.stringContaining("does not come to"),
  });

  store.setExtra(id, { scenario: { ...simulation.recording(), seed: 4 }, truth: [] });
  expect(await get("2/redrawn?phase=recoat&attempt=1")).toEqual({
    error: expect.stringContaining("no longer gives"),
  });

  store.setExtra(id, { scenario: { ...simulation.recording(), version: undefined }, truth: [] });
  expect(await get("2/redrawn?phase=recoat&attempt=1")).toEqual({
    error: expect.stringContaining("only an earlier bedtwin"),
  });
});
