import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { policySchema, readNodeMap, watchSource } from "@bedtwin/monitor";
import { TrustList } from "@bedtwin/protocol";
import { encodeGrey, planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { cylinder, desk } from "../../apps/cli/test/launch.ts";
import { GREY, thresholdSegmenter } from "../../packages/monitor/test/drawing.ts";
import { frameFolder, PART, pngOf, SIZE, STREAK, until } from "../../packages/monitor/test/frame-folder.ts";
import { relayTo } from "../../packages/validation/test/relay.ts";
import { condaProgram } from "../../scripts/conda.ts";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const EXAMPLE = fromHere("../../examples/plc.yaml");
const DEBRIS = [100, 60, 12, 12, GREY.debris];
const policy = policySchema.parse({ rules: { debris: "recoat", streak: "pause" } });

/** Starts the asyncua server. It begins to build on `go`. */
async function startPlc(...args) {
  const child = spawn(condaProgram("python"), [fromHere("plc.py"), ...args], { stdio: ["pipe", "pipe", 2] });
  const closed = once(child, "close");
  onTestFinished(() => (child.kill(), closed));
  const events = [];
  createInterface(child.stdout).on("line", (line) => events.push(JSON.parse(line)));
  await until(() => events.length > 0);
  return { address: events.shift().address, events, go: () => child.stdin.write("\n") };
}

/** Three drawn layers. `boxes` adds to a frame by its name, or takes it away with null. */
async function setUp(boxes, ...args) {
  const place = frameFolder();
  const names = [1, 2, 3].flatMap((layer) => [`${layer}-recoat`, `${layer}-exposure`]);
  for (const [seed, name] of [...new Set([...names, ...Object.keys(boxes)])].entries()) {
    const drawn = [...(name.endsWith("exposure") ? [PART] : []), ...(boxes[name] ?? [])];
    if (boxes[name] !== null) writeFileSync(join(place.root, `${name}.png`), await pngOf(seed, drawn));
  }
  writeFileSync(join(place.root, "password"), "correct horse");
  const plc = await startPlc(place.root, ...args.map((arg) => arg.replace("ROOT", place.root)));
  const relay = await relayTo({ port: Number(new URL(plc.address).port) });
  async function watch(changes = {}, options = {}) {
    const file = join(place.root, "map.json");
    writeFileSync(file, JSON.stringify({ ...parse(readFileSync(EXAMPLE, "utf8")), ...changes }));
    return watchSource(relay.address, {
      store: place.store.folder,
      nodeMap: await readNodeMap(file),
      model: thresholdSegmenter,
      policy,
      bedMm: 80,
      recoatAxis: "x",
      once: true,
      patienceS: 2,
      onNote: (note) => (place.notes.push(note), note.startsWith("Waiting for the machine") && plc.go()),
      ...options,
    });
  }
  const moments = () =>
    place.store
      .results(1)
      .map(({ layer, phase, judged, action }) => `${layer} ${phase} ${judged ? action : "?"}`);
  return { ...place, plc, relay, watch, moments };
}

it("has the command, with the example's map and the shipped model, recoat the debris on a PLC", async () => {
  const { folder, write, launch, store } = desk();
  const faults = [{ kind: "debris", layer: 2, at: [150, 100], sizeMm: 8 }];
  const scenario = await loadScenario(JSON.parse(cylinder(2, { faults })));
  const twin = new Simulation(scenario, await planBuild(scenario));
  for (const name of ["1-recoat", "1-exposure", "2-recoat", "2-recoat-2", "2-exposure"]) {
    twin[name.includes("recoat") ? "recoat" : "expose"]();
    write(`${name}.png`, await encodeGrey(twin.photograph()[0].image, "png"));
  }
  const { bedMm, camera } = scenario.machine;
  write("shop.json", JSON.stringify({ bedMm: bedMm[0], corners: camera.corners.flat() }));
  const plc = await startPlc(folder);
  const monitor = launch(
    "monitor",
    plc.address,
    "--node-map",
    EXAMPLE,
    "--config",
    "shop.json",
    "--recoat-axis=x",
    "--once",
    "--json",
  );
  plc.go();
  const { code, stdout, stderr } = await monitor.done;

  expect([code, stderr]).toEqual([0, expect.stringContaining("Watching A-4711 on line-7, 2 layers")]);
  expect(JSON.parse(stdout).builds).toMatchObject([{ name: "A-4711", outcome: "completed", missed: [] }]);
  expect(store().results(1)).toMatchObject([
    { layer: 1, phase: "recoat", action: "continue" },
    { layer: 1, phase: "exposure", judged: true },
    { layer: 2, attempt: 1, action: "recoat", defects: [{ kind: "debris" }] },
    { layer: 2, attempt: 2, action: "continue" },
    { layer: 2, phase: "exposure", judged: true },
  ]);
});

it("reads bare pixels, pauses by a method, lists a picture that never came, and outlasts a cut and a stop", async () => {
  const { watch, moments, plc, relay, store, notes } = await setUp(
    { "2-recoat": [STREAK], "2-exposure": null },
    "--raw",
  );
  const frames = {
    node: 's="DB10"."Image"',
    format: "grey16",
    width: 's="DB10"."Columns"',
    height: SIZE.height,
  };
  const stop = new AbortController();
  // Each result is in the store by now, and its verdict has yet to go.
  const onResult = ({ layer, phase }) => phase === "recoat" && (layer === 3 ? stop.abort() : relay.cut());
  const [first] = await watch({ frames }, { signal: stop.signal, onResult });
  expect(first).toMatchObject({ outcome: null, missed: [{ layer: 2, phase: "exposure" }] });
  expect(await watch({ frames })).toMatchObject([{ buildId: 1, outcome: "completed" }]);

  expect(moments().join()).toBe(
    "1 recoat continue,1 exposure continue,2 recoat pause,2 exposure ?,3 recoat continue,3 exposure continue",
  );
  expect(notes.join()).toMatch(/Lost the printer.*is back/);
  expect(plc.events).toEqual([
    { halt: 12, text: expect.stringContaining(store.results(1)[2].reason) },
    { held: 2, phase: "recoat" },
  ]);
});

it("takes frames from a folder, but none that an earlier job left, and writes a flag for a pause", async () => {
  const { watch, moments, plc, put, notes } = await setUp(
    { "1-exposure": null, "2-recoat": [STREAK] },
    "--folder",
    "ROOT/bracket",
  );
  for (const name of ["0000_A", "0000_B", "0001_A", "0001_B", "0002_A", "0002_B"])
    put(`cam_${name}.png`, await pngOf(name.charCodeAt(5) + Number(name[3]) * 100, [DEBRIS]));
  const frames = { folder: "bracket", pattern: "cam_{layer}_{phase:A|B}" };
  const verdict = { pause: { write: 's="DB10"."Hold"' } };
  const [{ outcome, missed }] = await watch({ frames, verdict }, { patienceS: 60 });

  expect([outcome, missed]).toEqual(["completed", [{ layer: 1, phase: "exposure", attempt: 1 }]]);
  expect(moments().join()).toBe(
    "1 recoat continue,1 exposure ?,2 recoat pause,2 exposure continue,3 recoat continue,3 exposure continue",
  );
  expect(plc.events).toMatchObject([{ held: expect.any(Number) }]);
  expect(notes).toContain("Frames are missing in layer 1.");
});

it("names each mistake of a map before the build, and refuses a login without encryption", async () => {
  const { watch, store } = await setUp({});
  const mistakes = [
    [{ namespace: "urn:other" }, /has no namespace urn:other, only .*urn:example:plc/],
    [{ layer: "s=Layer" }, /has no node s=Layer\. Check layer in the node map/],
    [{ layer: 's="DB10"."Order"' }, /gives "A-4711" for a whole number\. Check layer/],
    [{ frames: { node: "i=1000" } }, /Check frames\.node/],
    [{ verdict: { pause: { write: 's="DB10"."Mode"' } } }, /does not let this user write .* verdict\.pause/],
    [{ verdict: { pause: { call: "i=7001" } } }, /takes 2 arguments for i=7001, and the map gives 0/],
    [{ verdict: { pause: { call: "i=7001", with: [70_000, "x"] } } }, /wants a UInt16/],
    [{ verdict: { done: { write: 's="DB10"."Seen"', value: "$reason" } } }, /wants a Int16/],
  ];
  for (const [changes, message] of mistakes) await expect(watch(changes)).rejects.toThrow(message);
  await expect(watch({}, { nodeMap: undefined })).rejects.toThrow("give a --node-map");
  const login = { user: "line7", password: "correct horse" };
  await expect(watch({}, { login })).rejects.toMatchObject({ code: "no-encryption" });
  expect(store.builds()).toEqual([]);
});

it("logs in to a secured PLC once its certificate is trusted, and pauses it for a recoat that it cannot ask for", async () => {
  const { watch, store, plc } = await setUp({ "2-recoat": [DEBRIS] }, "--password", "ROOT/password");
  const login = { user: "line7", password: "correct horse" };
  await expect(watch()).rejects.toThrow("wants a login");
  await expect(watch({}, { login })).rejects.toMatchObject({ code: "server-untrusted" });
  const trustList = new TrustList(store.folder);
  await trustList.trust("server", (await trustList.list())[0].certificate);
  await expect(watch({}, { login: { ...login, password: "guess" } })).rejects.toThrow("refused the user");
  const { recoat: _, ...verdict } = parse(readFileSync(EXAMPLE, "utf8")).verdict;
  expect(await watch({ verdict }, { login })).toMatchObject([{ outcome: "completed" }]);
  expect(plc.events).toMatchObject([{ halt: 12 }, { held: 2, phase: "recoat" }]);
});
