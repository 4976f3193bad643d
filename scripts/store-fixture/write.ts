// Makes a small store that holds something of every kind, for later versions to open: write.ts test/stores/FORMAT
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Classroom, DrillResults, readDrill } from "@bedtwin/drills";
import { Store, watchSource } from "@bedtwin/monitor";
import { type Box, encodeGrey, encodeIdPng, gridOf, planBuild, Rectifier } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { runBuild } from "@bedtwin/validation";
import Database from "libsql";
import { contentsOf } from "./contents.ts";

const PLATE = {
  machine: {
    name: "small",
    bedMm: [32, 32, 20],
    gridPx: 96,
    recoater: { direction: "+x" },
    gasFlow: "-y",
    camera: {
      widthPx: 128,
      heightPx: 112,
      corners: [
        [16, 6],
        [112, 6],
        [120, 106],
        [8, 106],
      ],
    },
  },
  layerUm: 50,
  parts: [
    { id: 1, shape: "cylinder", diameterMm: 8, heightMm: 1, at: [9, 22] },
    { id: 2, shape: "box", sizeMm: [8, 6, 1], at: [22, 22] },
  ],
};
const LUMP = { kind: "debris", layer: 2, at: [16, 9], sizeMm: 2.5 };

const [out] = process.argv.slice(2);
if (!out || existsSync(out)) throw new Error("Name a new folder, such as test/stores/2.");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "bedtwin-fixture-")));
const store = join(scratch, "store");
try {
  const actions = [
    { layer: 1, action: "set-dose", dose: 1.5 },
    { layer: 2, phase: "exposure", action: "exclude-part", part: 2 },
  ];
  await runBuild({ ...PLATE, name: "simulated", seed: 1, faults: [LUMP], actions }, { store, layers: 3 });
  await watchFolder();
  await takeDrill();
  addReviews();
  copyWithoutPaths();
  writeFileSync(join(out, "contents.json"), `${JSON.stringify(contentsOf(out))}\n`);
} finally {
  rmSync(scratch, { recursive: true });
}

/** Its frames have a lump, and those of one layer are missing. */
async function watchFolder(): Promise<void> {
  const folder = join(scratch, "watched");
  mkdirSync(join(folder, "references"), { recursive: true });
  const scenario = await loadScenario({ ...PLATE, seed: 2, faults: [LUMP] });
  const simulation = new Simulation(scenario, await planBuild(scenario));
  const grid = gridOf(scenario.machine);
  const rectifier = new Rectifier(scenario.machine.camera, grid);
  for (let layer = 1; layer <= 4; layer++) {
    for (const step of ["recoat", "expose"] as const) {
      simulation[step]();
      const [{ image, phase }] = simulation.photograph();
      const frame = await encodeGrey(rectifier.rectify(image), "jpeg");
      if (layer !== 3) writeFileSync(join(folder, `layer_${layer}_${phase}.jpg`), frame);
    }
    const reference = await encodeIdPng(simulation.reference(layer), grid.width, grid.height);
    writeFileSync(join(folder, "references", `layer_${layer}.png`), reference);
  }
  await watchSource(folder, {
    store,
    once: true,
    bedMm: 32,
    recoatAxis: "x",
    layerUm: 50,
    layerCount: 4,
  });
}

/** One of each type, on the simulated build. */
function addReviews(): void {
  const opened = new Store(store);
  const { reviews } = opened;
  const { id, kind, firstLayer, lastLayer, box } = opened
    .incidents(1)
    .find((each) => each.kind === "debris")!;
  const incident = { id, kind, firstLayer, lastLayer, box };
  const moment = { layer: 2, phase: "recoat", attempt: 1 } as const;
  const [polygons, note] = [[[6, 78, 18, 78, 18, 90, 6, 90]], ""];
  reviews.add(1, "Reviewer 1", { type: "incident", incident, moment, decision: "confirm", note: "A lump." });
  reviews.add(1, "Reviewer 2", { type: "incident", incident, moment, decision: "dismiss", note });
  reviews.undo(1, "Reviewer 2");
  reviews.add(1, "Reviewer 1", { type: "join", parts: [1], name: "Pin", note });
  reviews.add(1, "Reviewer 1", { type: "part", parts: [2], decision: "reject", verdict: "reject", note });
  const place: Box = [
    [2, 2],
    [6, 6],
  ];
  reviews.add(1, "Reviewer 2", {
    type: "missed",
    moment,
    kind: "spatter",
    polygons,
    box: place,
    parts: [],
    note,
  });
  const exposure = { layer: 1, phase: "exposure", attempt: 1 } as const;
  reviews.add(1, "Reviewer 2", { type: "metal", moment: exposure, polygons, isMetal: true, note });
  reviews.add(1, "Reviewer 2", { type: "zone", polygons, note });
  opened.close();
}

async function takeDrill(): Promise<void> {
  const file = join(scratch, "sound.json");
  writeFileSync(file, JSON.stringify({ ...PLATE, title: "Sound", layers: [5, 14], cases: [{ faults: [] }] }));
  const classroom = new Classroom(new DrillResults(store));
  try {
    const { id } = await classroom.start(await readDrill(file), "Trainee 1", false);
    await classroom.move(id, { action: "abort" });
  } finally {
    await classroom.close();
  }
}

/** The vacuum leaves no trace of the old values in free pages. */
function copyWithoutPaths(): void {
  const database = new Database(join(store, "builds.db"));
  const columns = ["build", "source", "job"].map((name) => `${name} = replace(${name}, ?1, '')`);
  database.prepare(`UPDATE builds SET ${columns.join(", ")}`).run([scratch]);
  database.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  database.close();
  for (const name of ["builds.db", "drills.sqlite", "frames"])
    cpSync(join(store, name), join(out, name), { recursive: true });
}
