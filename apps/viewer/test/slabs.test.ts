import { Store, UNPLANNED } from "@bedtwin/monitor";
import { SUPPORT, toSpans, uniteSpans } from "@bedtwin/scene";
import { expect, onTestFinished, test, vi } from "vitest";
import { addLayers, block, get, job, rectangle, result, viewedStore } from "./fixture.ts";

test("a tall build is a bounded number of slabs, and one bad layer among them still shows", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job({ layerCount: 3459 }), "folder");
  addLayers(store, id, 3459, 1000);
  expect((await get(viewer, `builds/${id}`)).layersPerSlab).toBe(16);
  const slabs = [];
  for (
    let more;
    (more = await get(viewer, `builds/${id}/slabs?size=16&above=${slabs.at(-1)?.lastLayer ?? 0}`)).length > 0;
  )
    slabs.push(...more);
  expect(slabs).toHaveLength(216);
  expect(slabs.filter(({ shapes }) => shapes.missing)).toMatchObject([{ firstLayer: 993, lastLayer: 1008 }]);

  // A cut shows no fault from above it, and its own layer as it is.
  const cutAt = async (layer) =>
    (await get(viewer, `builds/${id}/layers/${layer}?size=16`)).top.map((slab) => [
      slab.firstLayer,
      slab.lastLayer,
      "missing" in slab.shapes,
    ]);
  expect(await cutAt(999)).toEqual([
    [993, 998, false],
    [999, 999, false],
  ]);
  expect(await cutAt(1002)).toEqual([
    [993, 1001, true],
    [1002, 1002, false],
  ]);

  const reads = vi.spyOn(Store.prototype, "mask");
  onTestFinished(() => reads.mockRestore());
  await cutAt(30);
  const low = reads.mock.calls.splice(0).length;
  await cutAt(3000);
  expect(reads).toHaveBeenCalledTimes(low);
});

test("a bed full of lattice has thicker slabs, and fewer to a reply", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job({ layerCount: 3459 }), "folder");
  const struts = toSpans(
    Uint8Array.from({ length: 200 * 200 }, (_, at) => at % 2),
    200,
  );
  for (const layer of [1, 2, 3, 4])
    store.addResult(id, result(layer, { observed: struts }), { reference: struts });
  expect((await get(viewer, `builds/${id}`)).layersPerSlab).toBe(128);
  expect(await get(viewer, `builds/${id}/slabs`)).toHaveLength(3);
});

test("the stack is the difference, the metal seen or the plan, of every part or of one", async () => {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job(), "folder");
  const reference = uniteSpans([
    block,
    rectangle(120, 50, 20, 20, 2),
    rectangle(120, 90, 10, 10, SUPPORT + 2),
  ]);
  const observed = uniteSpans([
    block,
    rectangle(10, 150, 20, 20, UNPLANNED),
    rectangle(5, 5, 2, 2, UNPLANNED),
  ]);
  store.addResult(id, result(1, { observed }), { reference });
  const pieces = async (query) => {
    const [{ shapes }] = await get(viewer, `builds/${id}/slabs?${query}`);
    return Object.fromEntries(
      Object.entries(shapes).map(([material, polygons]) => [material, polygons.length]),
    );
  };
  expect(await pieces("")).toEqual({ matching: 1, missing: 1, extra: 1, support: 1 });
  expect(await pieces("mode=observed")).toEqual({ observed: 2 });
  expect(await pieces("mode=reference")).toEqual({ planned: 2, support: 1 });
  expect(await pieces("part=1")).toEqual({ matching: 1 });
  expect(await pieces("part=2")).toEqual({ missing: 1, support: 1 });
});
