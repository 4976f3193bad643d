import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MACHINES, readGreyImage } from "@bedtwin/scene";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { loadJudge, Store, writeReport } from "../src/index.ts";
import { tracePath } from "../src/report/trace.ts";

const grid = { width: 100, height: 100, mmPerPx: 0.5 };
const block = (id, row) => [0, 1, 2, 3].flatMap((at) => [row + at, 20, 40, id]);
const box = [
  [10, 43],
  [20, 45],
];

let folder, store;
let runs = 0;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "bedtwin-report-"));
  store = new Store(folder, { isRepeatable: true });
});
afterAll(async () => {
  store.close();
  await rm(folder, { recursive: true });
});

/** Part 1 has all ten layers, and part 2 the first three. `events` changes the results that it names. */
function record(
  events = {},
  {
    layers = 10,
    outcome = "completed",
    names = ["Tall", "Short"],
    judge,
    source = "opc.tcp://printer",
    ...more
  } = {},
) {
  const parts = names.map((name, at) => ({ id: at + 1, name }));
  const job = {
    build: `run ${++runs}`,
    name: names[0],
    machine: "m",
    grid,
    layerUm: 50,
    layerCount: 10,
    parts,
  };
  const id = store.beginBuild(
    { ...job, recoatDirection: "+x", calibration: MACHINES.jsj100.camera, ...more },
    source,
    judge,
  );
  for (let layer = 1; layer <= layers; layer++) {
    for (const phase of ["recoat", "exposure"]) {
      const planned = layer <= 3 ? [1, 2] : [1];
      const measures = {
        areaMm2: 21,
        correctedAreaMm2: 20.5,
        referenceAreaMm2: 20,
        centroidDistanceMm: 0.1,
        match: 0.95,
      };
      const sound = {
        layer,
        phase,
        judged: true,
        action: "continue",
        reason: "Fine.",
        observed: new Uint16Array(),
        incidents: [],
        notify: [],
        defects: [],
        parts:
          phase === "exposure"
            ? planned.map((part) => ({ id: part, ...measures, outlineDeviationMm: null }))
            : [],
      };
      const reference = Uint16Array.from(planned.flatMap((part) => block(part, 10 * part)));
      for (const [at, change] of [events[`${phase} ${layer}`] ?? {}].flat().entries()) {
        if (change === "missing") continue;
        const { attached, ...fields } = change;
        store.addResult(id, { ...sound, attempt: at + 1, ...fields }, { reference, ...attached });
      }
    }
  }
  store.endBuild(id, outcome);
  return id;
}

function trouble(kind, action, [firstLayer, lastLayer], reason = "Something is wrong.") {
  const incident = {
    id: 1,
    kind,
    firstLayer,
    lastLayer,
    parts: [1],
    box,
    peakAreaMm2: 20,
    action,
    reason,
    suggestion: "Look.",
  };
  const defect = {
    kind,
    box,
    areaMm2: 20,
    confidence: 0.9,
    parts: [1],
    spans: Uint16Array.from(block(1, 10)),
  };
  return { action, incidents: [incident], notify: [incident], defects: [defect] };
}

const blind = { judged: false, parts: [], reason: "Cannot judge: too dark." };
const bare = { parts: [], attached: { reference: undefined } };
const empty = { parts: [], attached: { reference: new Uint16Array() } };
const each = (phase, layers, change) =>
  Object.fromEntries(layers.map((layer) => [`${phase} ${layer}`, change]));
const report = (id, options) =>
  writeReport(store, store.build(id), { out: join(folder, `${id}.html`), ...options });

describe("a part's verdict", () => {
  const lasting = Object.fromEntries(
    [5, 6, 7].map((layer) => [`exposure ${layer}`, trouble("deviation", "continue", [5, layer])]),
  );
  const bump = {
    incidents: [{ ...trouble("camera-moved", "alarm", [6, 6]).incidents[0], parts: [], box: null }],
  };
  it.each([
    ["nothing happens", {}, {}, "good good", /Every layer was judged/],
    ["one frame is dark", { "recoat 6": blind }, {}, "unverified good", /1 layer could not be judged: 6/],
    ["a frame never came", { "exposure 2": "missing" }, {}, "unverified unverified", /judged: 2/],
    [
      "the layer above a part's last is dark",
      { "exposure 4": blind },
      {},
      "unverified unverified",
      /judged: 4/,
    ],
    [
      "a recording begins in mid-build",
      { ...each("recoat", [1, 2], "missing"), ...each("exposure", [1, 2], "missing") },
      { source: "frames" },
      "unverified unverified",
      /^The recording begins at layer 3\.$/,
    ],
    ["the last layers never came", {}, { layers: 8 }, "unverified good", /judged: 9–10/],
    ["a reference is missing", { "exposure 7": bare }, {}, "unverified good", /no reference for layer 7/],
    [
      "a later look finds no reference",
      { "exposure 2": [{}, bare] },
      {},
      "unverified unverified",
      /no reference for layer 2/,
    ],
    [
      "the first references are missing",
      each("exposure", [1, 2], bare),
      {},
      "unverified unverified",
      /no reference for layers 1–2/,
    ],
    ["the top slice is empty, as a cone's is", { "exposure 10": empty }, {}, "good good", /Every layer/],
    [
      "a blank reference has metal on it",
      { "exposure 10": { ...empty, observed: Uint16Array.from(block(0x8000, 10)) } },
      {},
      "unverified good",
      /no reference for layer 10/,
    ],
    ["the job is cut short", {}, { plannedLayerCount: 200 }, "incomplete good", /cut short at layer 10/],
    [
      "fog hides the grain",
      each("recoat", [6, 7, 8], { isLowContrast: true }),
      {},
      "unverified good",
      /grain did not show in layers 6–8/,
    ],
    [
      "it stops the build",
      { "recoat 6": trouble("super-elevation", "pause", [6, 6]) },
      { layers: 6, outcome: "stopped" },
      "incomplete good",
      /This part stopped the build/,
    ],
    ["the camera moves", { "exposure 6": bump }, {}, "unverified good", /camera moved at layer 6/],
    ["the monitor leaves", {}, { layers: 6, outcome: null }, "unverified good", /record ends at layer 6/],
    [
      "the build stops",
      {},
      { layers: 6, outcome: "stopped" },
      "incomplete good",
      /stopped at layer 6 \(0.30 mm\)/,
    ],
    [
      "a recoat clears debris",
      { "recoat 5": [trouble("debris", "recoat", [5, 5]), {}] },
      {},
      "good good",
      /cleared/,
    ],
    [
      "debris stays",
      { "recoat 5": trouble("debris", "recoat", [5, 5]) },
      {},
      "review good",
      /debris in layer 5/,
    ],
    ["the policy keeps quiet about a lasting fault", lasting, {}, "review good", /deviation in layers 5–7/],
    [
      "it is lost",
      { "exposure 8": trouble("deviation", "pause", [8, 8]), "recoat 6": blind },
      {},
      "reject good",
      /pause.*not be judged/,
    ],
  ])("when %s", async (_, events, options, verdicts, reason) => {
    const { parts } = await report(record(events, options));
    expect(parts.map(({ verdict }) => verdict).join(" ")).toBe(verdicts);
    expect(parts[0].reason).toMatch(reason);
  });

  it("calls no part good whose model looks for no defects", async () => {
    const { parts } = await report(
      record({}, { judge: { ...(await loadJudge({ model: "otsu" })), showsChamber: false } }),
    );
    expect(parts[0]).toMatchObject({
      verdict: "unverified",
      reason: expect.stringMatching(/surface defects/),
    });
  });

  it("rejects an excluded part, and lists the operator's action", async () => {
    const [id, at] = [record(), "2026-03-14T15:30:05.000Z"];
    store.setPrinterStatus(id, { state: "completed", reason: "", excluded: [1] }, [
      { at, layer: 7, action: "exclude-part", part: 1, dose: null, exposure: null },
      { at, layer: 7, action: "set-dose", part: null, dose: 1.5, exposure: null },
    ]);
    const { parts, files } = await report(id);
    expect(parts[0]).toMatchObject({
      verdict: "reject",
      reason: expect.stringMatching(/excluded it at layer 7/),
    });
    expect(await readFile(files[0], "utf8")).toMatch(/Excluded part 1[^]*Set the dose to 1\.5/);
  });

  it("is unverified when nothing was recorded", async () => {
    const { parts } = await report(record({}, { layers: 0, outcome: null }));
    expect(parts.map(({ verdict }) => verdict)).toEqual(["unverified", "unverified"]);
  });
});

describe("the files", () => {
  const names = ['=HYPERLINK("x")<script>alert(1)</script>', "Düse, links"];

  it("make a page with plots and pictures that keeps names as text and fetches nothing", async () => {
    const id = record({ "recoat 5": trouble("debris", "recoat", [5, 5], "<img src=x>") }, { names });
    const data = Uint8Array.from({ length: 100 * 100 }, (_, at) => (at % 100 < 30 ? 60 : 130));
    await store.pictures.add(id, { layer: 5, phase: "recoat", attempt: 1 }, [
      { ...grid, lamp: 1, format: "grey", rectified: true, data },
    ]);
    const page = await readFile((await report(id)).files[0], "utf8");
    expect(page).not.toMatch(/<script|<img|NaN|undefined|Infinity/);
    expect(page).toContain("&lt;script&gt;alert(1)");
    expect([...page.matchAll(/(?:href|src)="(?!data:|#)/g)]).toEqual([]);
    expect(page.match(/of part \d over height/g)).toHaveLength(6);
    const photo = await readGreyImage(Buffer.from(/image\/jpeg;base64,([^"]+)/.exec(page)[1], "base64"));
    expect(photo.data[photo.width - 1] - photo.data[0]).toBeGreaterThan(60);
  });

  it("say first that a build is simulated or observe-only, and which part stopped it", async () => {
    const events = { "recoat 6": trouble("super-elevation", "pause", [6, 6]) };
    const id = record(events, { layers: 6, outcome: "crashed", isSimulated: true, isObserveOnly: true });
    const page = await readFile((await report(id)).files[0], "utf8");
    expect(page).toMatch(
      /Simulated build\.[^]*Observe-only\.[^]*Crashed at layer 6 of 10[^]*on part 1 \(Tall\)[^]*<h2>Parts/,
    );
  });

  it("give a recording its own times, its settings' origins and a map of incidents, and no path or made-up height", async () => {
    const source = "/home/Ann Lee/QA/job 7";
    const events = {
      "recoat 1": { attached: { takenAt: "2021-12-01T13:00:13" } },
      "recoat 2": { ...blind, reason: `Cannot judge: ${source}/2.png and C:\\My Plans\\2.png are damaged.` },
      "recoat 5": trouble("streak", "alarm", [5, 5]),
    };
    const id = record(events, { source, outcome: null, layerUm: null, origins: { bedMm: "flag" } });
    const page = await readFile((await report(id)).files[0], "utf8");
    expect(page).toMatch(/A recording of layers 1–10\./);
    expect(page).toContain("<dd>2021-12-01 13:00:13</dd>");
    expect(page).toMatch(/50 × 50 mm<\/td>\s*<td class="words">The command line/);
    expect(page).toContain("Cannot judge: 2.png and 2.png are damaged.");
    expect(page).toMatch(/<rect class="place alarm" x="10.0" y="5.0"/);
    expect(page).not.toMatch(/Ann Lee|Not followed|Height|NaN|null/);
  });

  it("make tables that a spreadsheet will not run, with a row for each unjudged layer", async () => {
    const lost = {
      ...trouble("deviation", "pause", [8, 8], "@SUM(1)"),
      parts: [{ id: 1, areaMm2: 50, referenceAreaMm2: 20, match: -0.5 }],
    };
    const id = record({ "exposure 6": blind, "exposure 8": lost }, { names });
    const { files } = await report(id, { out: join(folder, "tables.csv") });
    const [layers, incidents] = await Promise.all(
      files.map(async (file) => (await readFile(file, "utf8")).split("\r\n")),
    );
    const name = `"'=HYPERLINK(""x"")<script>alert(1)</script>"`;
    expect(layers).toHaveLength(1 + 10 + 3 + 1);
    expect(layers[6]).toBe(`1,${name},reject,6,0.3,false,,,,,,,,unreviewed,${name}`);
    expect(layers[8]).toBe(`1,${name},reject,8,0.4,true,50,,20,,-0.5,,deviation,unreviewed,${name}`);
    expect(layers[11]).toBe(
      '2,"Düse, links",good,1,0.05,true,21,20.5,20,0.1,0.95,,,unreviewed,"Düse, links"',
    );
    expect(incidents[1]).toBe(
      "1,deviation,pause,8,8,0.4,0.4,1,20,10,43,20,45,'@SUM(1),Look.,unreviewed,,,,,",
    );
  });

  it("replace nothing without force, and then write nothing at all", async () => {
    const id = record();
    const taken = join(folder, `${id}.incidents.csv`);
    await writeFile(taken, "mine");
    await expect(report(id, { csv: true })).rejects.toThrow(/incidents.csv exists.*--force/);
    await expect(readFile(join(folder, `${id}.html`))).rejects.toThrow(/ENOENT/);
    await report(id, { csv: true, force: true });
    expect(await readFile(taken, "utf8")).toContain("incident,kind");
    await expect(report(id, { out: join(folder, "builds.db"), force: true })).rejects.toThrow(
      /\.html or \.csv/,
    );
  });
});

it("draws thousands of layers in a short path that keeps every spike", () => {
  const spike = fc.record({ layer: fc.integer({ min: 1, max: 3459 }), value: fc.constantFrom(-200, 400) });
  fc.assert(
    fc.property(spike, ({ layer, value }) => {
      const path = tracePath(
        Array.from({ length: 3459 }, (_, at) => at + 1),
        (at) => (at === layer ? value : 100 + ((at * 7) % 11)),
        (at) => Math.round(at / 6.5),
        (y) => y,
      );
      const visited = [...path.matchAll(/(\d+),(-?\d+)/g)].map(([, x, y]) => [+x, +y]);
      expect(Math.abs(visited.find((point) => point[1] === value)[0] - layer / 6.5)).toBeLessThan(4);
      expect(path.length).toBeLessThan(3000);
    }),
    { seed: 1, numRuns: 25 },
  );
});
