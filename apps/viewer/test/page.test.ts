import { bedToImage, MACHINES, outline, subtractSpans } from "@bedtwin/scene";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OutlineProjection } from "../src/page/frame/projection.ts";
import { zoomWindowOf, zoomBy } from "../src/page/frame/zoom.ts";
import { parseViewSettings, writeQuery } from "../src/page/settings/settings.ts";
import { crossings } from "../src/page/stack/section.ts";
import { ticksOf } from "../src/page/timeline/layer-span.ts";
import { latticeOf } from "../src/server/photo.ts";
import { grid, rectangle } from "./fixture.ts";

const read = (query) => parseViewSettings(new URLSearchParams(query));

test("the address keeps every setting", () => {
  const settings = {
    layer: 840,
    phase: "recoat",
    attempt: 2,
    lamp: 2,
    raw: true,
    wipe: 0,
    zoom: [0.25, 0.75, 4],
    mode: "observed",
    part: 6,
    isolate: true,
    cut: "y",
    at: 70.5,
    height: 3,
    camera: [-20, 57, 2.5, 100, 90, -4],
    plate: true,
    truth: true,
    speed: 25,
    hide: ["matching", "charts"],
  };
  expect(read(writeQuery(settings))).toEqual(settings);
  expect(writeQuery({ layer: undefined, raw: false, hide: [] })).toBe("");
});

test("a mangled address keeps what makes sense", () => {
  const query =
    "layer=-3&phase=dusk&wipe=2&zoom=0.5,0.5&camera=a,b,c,d,e,f&height=0&speed=NaN&part=1.5&truth=1&x=1";
  expect(read(query)).toEqual({ truth: true });
});

test("a side cut enters and leaves a tube's wall, along either axis", () => {
  const tube = outline(subtractSpans(rectangle(20, 100, 60, 40), rectangle(30, 110, 40, 10)));
  expect(crossings(tube, { axis: "x", mm: 25 }, grid)).toEqual([30, 40, 45, 50]);
  expect(crossings(tube, { axis: "y", mm: 42 }, grid)).toEqual([10, 15, 35, 40]);
  expect(crossings(tube, { axis: "y", mm: 51 }, grid)).toEqual([]);
});

test.each(Object.keys(MACHINES))(
  "outlines lie within half a pixel of their place in a raw %s frame",
  (name) => {
    const { camera } = MACHINES[name];
    const projection = new OutlineProjection(grid, { lattice: latticeOf(camera) });
    const exact = new Float64Array(2);
    const mm = fc.double({ min: 0, max: 100, noNaN: true });
    fc.assert(
      fc.property(mm, mm, (x, y) => {
        const [left, top] = projection.bounds([
          [x, y],
          [x, y],
        ]);
        bedToImage(camera)(x / 100, 1 - y / 100, exact);
        return Math.hypot(left - exact[0], top - exact[1]) < 0.5;
      }),
      { seed: 1 },
    );
  },
);

test("zooming keeps the pixel under the pointer, and zooming out ends at the whole picture", () => {
  const [picture, screen] = [
    { width: 751, height: 751 },
    { width: 400, height: 400 },
  ];
  const under = (zoom) => {
    const { left, top, unit } = zoomWindowOf(picture, screen, zoom);
    return [left + 300 * unit, top + 50 * unit];
  };
  const near = zoomBy(picture, screen, zoomBy(picture, screen, undefined, 2, [100, -150]), 3, [100, -150]);
  expect(under(near)).toEqual(under(undefined).map((px) => expect.closeTo(px)));
  expect(zoomBy(picture, screen, near, 0.1)).toBeUndefined();
});

test("the ruler has round layers, for a build that begins anywhere", () => {
  expect(ticksOf({ bottom: 399, top: 433 })).toEqual([400, 405, 410, 415, 420, 425, 430]);
  expect(ticksOf({ bottom: 0, top: 2 })).toEqual([1, 2]);
});
