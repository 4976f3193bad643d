import { uniteSpans } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { layOutLabels } from "../src/page/label-layout.ts";
import { partAtFault } from "../src/page/parts/part-at-fault.ts";
import { parseLayer } from "../src/page/timeline/parse-layer.ts";
import { block, get, job, rectangle, result, viewedStore } from "./fixture.ts";

const box = [
  [25, 65],
  [45, 75],
];

/** The fields of a frame that shows one incident. */
function showing(kind, action, { id = 1, firstLayer = 1, reason = "It is wrong." } = {}) {
  const incident = { id, kind, action, firstLayer, lastLayer: firstLayer, parts: [1], box, peakAreaMm2: 200 };
  const defects = [{ kind, box, parts: [1], areaMm2: 200, confidence: 1, spans: block }];
  return {
    phase: "recoat",
    action,
    reason,
    suggestion: "Do something.",
    confirm: true,
    incidents: [incident],
    defects,
  };
}

async function liveBuild() {
  const { store, viewer } = await viewedStore();
  const id = store.beginBuild(job(), "opc.tcp://127.0.0.1:0");
  return {
    add: (layer, fields, attached) => store.addResult(id, result(layer, fields), attached),
    hold: (reason, attempt, excluded = []) =>
      store.setPrinterStatus(id, {
        state: "paused",
        reason,
        excluded,
        pausedAt: { layer: 1, phase: "recoat", attempt },
      }),
    ask: (path = "") => get(viewer, `builds/${id}${path}`),
  };
}

test("after a recoat that worked, the frame and the pause speak of the new stroke", async () => {
  const { add, hold, ask } = await liveBuild();
  add(1, showing("short-feed", "recoat"));
  hold("It is wrong. Do something.", 1);
  expect((await ask()).pause.question).toMatchObject({ layer: 1, action: "recoat" });

  hold("Layer 1 has been spread again.", 2);
  expect((await ask()).pause).toEqual({ reason: "Layer 1 has been spread again.", question: null });
  add(1, { phase: "recoat", attempt: 2 });
  expect((await ask()).pause.reason).toBe("Layer 1 has been spread again. Nothing found.");
  expect((await ask("/layers/1")).frame).toMatchObject({ attempt: 2, openIncidents: [] });

  add(1, {});
  expect((await ask("/layers/1")).frame).toMatchObject({ attempt: 1, followUp: "Stroke 2 cleared it." });
  expect((await ask("/layers/1?phase=exposure")).frame.openIncidents).toEqual([]);
});

test("once a part is excluded, nothing asks for that any more", async () => {
  const { add, hold, ask } = await liveBuild();
  add(1, showing("super-elevation", "pause"));
  hold("It is wrong. Exclude part 1.", 1, [2]);
  expect((await ask()).pause.question).not.toBeNull();
  hold("It is wrong. Exclude part 1.", 1, [2, 1]);
  expect((await ask()).pause).toEqual({
    reason: expect.stringMatching(/^Part 1 has been excluded/),
    question: null,
  });
  expect((await ask("/layers/1")).frame.followUp).toBe("Part 1 has been excluded.");
});

test("an incident is open from its alarm to the frame after its last, and its findings have its number", async () => {
  const { add, ask } = await liveBuild();
  const open = [];
  for (const layer of [1, 2, 3, 4, 5]) {
    const lifted = { ...showing("super-elevation", "alarm", { id: 7, firstLayer: 2 }), action: "continue" };
    add(layer, layer === 2 || layer === 4 ? lifted : { phase: "recoat" });
    add(layer, {});
  }
  for (const layer of [1, 2, 3, 4, 5])
    for (const phase of ["recoat", "exposure"])
      open.push((await ask(`/layers/${layer}?phase=${phase}`)).frame.openIncidents.length);
  expect(open).toEqual([0, 0, 1, 1, 1, 1, 1, 1, 0, 0]);
  expect((await ask("/layers/4")).frame.findings).toMatchObject([{ incident: 7 }]);
});

test("a frame that never came is told from one that was not kept", async () => {
  const { add, ask } = await liveBuild();
  add(1, { judged: false }, { fault: "No frame came" });
  add(2, {});
  expect([(await ask("/layers/1")).frame.isMissing, (await ask("/layers/2")).frame.isMissing]).toEqual([
    true,
    false,
  ]);
});

test("each part is charted against its own limits, and a thin wall against none", async () => {
  const { add, ask } = await liveBuild();
  const reference = uniteSpans([
    rectangle(10, 10, 100, 100),
    rectangle(120, 10, 20, 20, 2),
    rectangle(150, 10, 3, 90, 3),
  ]);
  add(
    1,
    { parts: [1, 2, 3].map((id) => ({ id, areaMm2: 1, referenceAreaMm2: 1, match: 1 })) },
    { reference },
  );
  const [large, small, wall] = await Promise.all(
    [1, 2, 3].map(async (part) => (await ask(`/trend?part=${part}`))[0].limits),
  );
  expect([large.area[1], small.area[1], wall]).toEqual([expect.closeTo(0.14, 1), expect.closeTo(0.3, 1), {}]);
});

test("the part at fault is that of the gravest incident", () => {
  const incidents = [
    { id: 1, action: "recoat", parts: [1] },
    { id: 2, action: "alarm", parts: [2, 3] },
    { id: 3, action: "alarm", parts: [4] },
    { id: 4, action: "pause", parts: [5] },
  ];
  expect([0, 1, 2, 3, 4].map((count) => partAtFault(incidents.slice(0, count)))).toEqual([
    undefined,
    1,
    2,
    4,
    5,
  ]);
});

test("a typed layer keeps its size", () => {
  const typed = ["12.5", "12,5", "1,200", "1 200", " 7 ", "", "-3", "1e3"];
  expect(typed.map(parseLayer)).toEqual([12, 12, 1200, 1200, 7, undefined, undefined, undefined]);
});

test("labels on one spot move apart as far as they may", () => {
  const label = { x: 0, y: 0, halfPx: 30 };
  const pins = Array.from({ length: 4 }, () => ({ ...label, gives: -1 }));
  expect(layOutLabels([label, label, ...pins])).toEqual([0, undefined, -19, -38, -57, undefined]);
});
