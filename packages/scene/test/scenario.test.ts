import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { MACHINES, parseScenario, readScenario } from "../src/index.ts";
import { scratchFolder } from "./scratch-folder.ts";

const faultSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("short-feed"), layers: z.tuple([z.int(), z.int()]), dose: z.number() }),
  z.strictObject({ kind: z.literal("warp"), part: z.int(), umPerLayer: z.number().default(5) }),
]);

const CLEAN = `seed: 0
machine: eos-m290
parts:
  - { file: parts/bracket.stl, at: [80, 120.5], rotateDeg: 30 }
  - id: 1
    shape: cylinder
    diameterMm: 20
    heightMm: 10
faults:
  - { kind: short-feed, layers: [40, 49], dose: 0.6 }
  - { kind: warp, part: 2 }
actions:
  - { layer: 50, action: exclude-part, part: 1 }
`;

async function read(text, files = {}) {
  const folder = scratchFolder({ "job.yaml": text, "parts/bracket.stl": "", ...files });
  const relative = (value) => value.replaceAll(folder, ".");
  try {
    return JSON.parse(relative(JSON.stringify(await readScenario(join(folder, "job.yaml"), faultSchema))));
  } catch (error) {
    expect(error.name).toBe("InputError");
    expect(error.message).not.toContain("\n");
    return relative(error.message);
  }
}

test("fills in defaults, free ids and paths from the scenario's folder", async () => {
  const usual = { energy: 1, raiseMm: 0, supports: "auto", supportAngleDeg: 45 };
  expect(await read(CLEAN)).toEqual({
    name: "job",
    seed: 0,
    machine: MACHINES["eos-m290"],
    layerUm: 40,
    dose: 2,
    parts: [
      { ...usual, id: 2, file: "./parts/bracket.stl", at: [80, 120.5], rotateDeg: 30 },
      { ...usual, id: 1, shape: "cylinder", diameterMm: 20, heightMm: 10, rotateDeg: 0 },
    ],
    faults: [
      { kind: "short-feed", layers: [40, 49], dose: 0.6 },
      { kind: "warp", part: 2, umPerLayer: 5 },
    ],
    actions: [{ layer: 50, action: "exclude-part", part: 1 }],
  });
});

test("a list may be left empty", async () => {
  expect((await read(CLEAN.replace(/actions:.*/s, "actions:"))).actions).toEqual([]);
});

test("a parsed scenario survives JSON, and parses to itself", async () => {
  const scenario = await parseScenario({ parts: [{ shape: "sphere", diameterMm: 9 }] }, faultSchema);
  expect(await parseScenario(JSON.parse(JSON.stringify(scenario)), faultSchema)).toStrictEqual(scenario);
});

test.each([
  ["a BOM and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  [
    "capitals",
    CLEAN.replace("eos-m290", "EOS M290").replace("cylinder", "Cylinder").replace("short-feed", "SHORT_FEED"),
  ],
  [
    "other spellings of fields",
    CLEAN.replace("diameterMm", "diameter_mm").replace("shape", "Shape").replace("kind", "KIND"),
  ],
  ["backslashes", CLEAN.replace("parts/", ".\\parts\\")],
  [
    "quoted numbers",
    CLEAN.replace("0.6", '"0.6"').replace("120.5", "'120.5'").replace("seed: 0", 'seed: "0"'),
  ],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["full-width letters and digits", CLEAN.replace("cylinder", "ｃｙｌｉｎｄｅｒ").replace("0.6", "０．６")],
  ["aliases and merged fields", CLEAN.replace("id: 1", "<<: { id: &id 1 }").replace("part: 1", "part: *id")],
  ["tabs after colons", CLEAN.replaceAll(": ", ":\t")],
  ["no-break spaces and bare CR", CLEAN.replaceAll(" ", "\u00A0").replaceAll("\n", "\r")],
  ["a Windows-1252 comment", Buffer.from(`# 40 µm\n${CLEAN}`, "latin1")],
])("gives the same scenario for %s", async (_, text) => {
  expect(await read(text)).toEqual(await read(CLEAN));
});

test.each([
  ["seed: 0", "sead: 0", ':1: sead: is not a field here; did you mean "seed"?'],
  ["seed: 0", "seed: 1.5", ":1: seed: must be a whole number, not 1.5"],
  ["seed: 0", "seed: 0\nseed: 1", ":2: this field is given twice"],
  ["seed: 0", "seed: 0\nSeed: 1", ":2: Seed: is given twice"],
  ["seed: 0", "layerUm: 0.04", ":1: layerUm: must be at least 5, not 0.04"],
  [
    "eos-m290",
    "eos-m280",
    ':2: machine: "eos-m280" is neither a built-in machine nor a profile; did you mean "eos-m290"?',
  ],
  ["bracket", "bracked", ":4: parts[0].file: ./parts/bracked.stl does not exist"],
  ["file:", "flie:", ':4: parts[0].flie: is not a field here; did you mean "file"?'],
  ["file: parts/bracket.stl,", "", ":4: parts[0]: needs exactly one of file, shape, references"],
  ["{ file", "{ shape: box, file", ":4: parts[0]: needs exactly one of file, shape, references"],
  ["parts/bracket.stl", '"parts\\bracket.stl"', ":4: parts[0].file: a backslash between double quotes"],
  ["parts/bracket.stl", '"parts\\clamp.stl"', ":4: a backslash between double quotes"],
  ["120.5", "120,5", ":4: parts[0].at: must have 2 items, not 3; write decimals with a point"],
  ["{ file", "{ id: 1, file", ":5: parts[1].id: 1 is used twice"],
  ["    heightMm: 10\n", "", ":5: parts[1].heightMm: is missing"],
  ["cylinder", "cilinder", ':6: parts[1].shape: "cilinder" is not known; did you mean "cylinder"?'],
  ["cylinder", "torus", ':6: parts[1].shape: "torus" is not known; use one of box, cylinder, sphere'],
  ["diameterMm", "diameter", ':7: parts[1].diameter: is not a field here; did you mean "diameterMm"?'],
  [
    "diameterMm: 20",
    "diameterMm: 20,5",
    ':7: parts[1].diameterMm: must be a number, not "20,5"; write decimals with a point',
  ],
  [
    "diameterMm: 20",
    "diameterMm: 20 mm",
    ':7: parts[1].diameterMm: must be a number, not "20 mm"; leave out the unit',
  ],
  ["diameterMm: 20", "Diameter_Mm: -2", ":7: parts[1].diameterMm: must be more than 0, not -2"],
  ["    heightMm", "\theightMm", ":8: YAML cannot be indented with tabs"],
  [
    "heightMm: 10",
    "heightMm: 10\n    supports: nome",
    ':9: parts[1].supports: "nome" is not known; did you mean "none"?',
  ],
  ["short-feed", "shortfed", ':10: faults[0].kind: "shortfed" is not known; did you mean "short-feed"?'],
  ["0.6", "", ":10: faults[0].dose: is empty"],
  ["seed: 0", "```yaml", ":1: this line is the fence of a Markdown block"],
  ["seed: 0", "@seed", ':1: this is not YAML or JSON near "@seed"'],
  ["0.6", "0,6", ":10: faults[0].6: is not a field; write decimals with a point"],
  ["dose: 0.6", "dose:0.6", ":10: faults[0].dose:0.6: needs a space after the colon"],
  ["[40, 49]", "40-49", ':10: faults[0].layers: must be a list in square brackets, not "40-49"'],
  ["kind: warp, ", "", ':11: faults[1]: needs "kind": one of short-feed, warp'],
  ["part: 2", "part: 3", ":11: faults[1].part: there is no part 3; use one of"],
  ["part: 1", "part: 9", ":13: actions[0].part: there is no part 9"],
])("changing %j to %j is named by line and field", async (from, to, message) => {
  expect(await read(CLEAN.replace(from, to))).toContain(`./job.yaml${message}`);
});

test.each([
  [" \n", /job.yaml is empty/],
  ["# To do", /parts: is missing/],
  ["hello", /must be a set of fields/],
  ["seed: 1\n---\nseed: 2", /:2: a second document/],
  ["parts: []", /parts: must have at least 1 item/],
  ["parts: *none", /alias/],
  ["parts: &self [*self]", /no anchor that ends before it/],
  [Buffer.from(CLEAN.replace("bracket", "träger"), "latin1"), /not UTF-8/],
  [`// Saved today\n{ "parts": [] }`, /:1: a comment starts with #/],
])("refuses what is no scenario (%#)", async (text, message) => {
  expect(await read(text)).toMatch(message);
});

describe("machines", () => {
  const profile = { ...MACHINES["eos-m290"], name: "mine", bedMm: [100, 120, 80] };
  const byPath = CLEAN.replace("eos-m290", "machines/mine.json");

  test("a profile can be a file or inline", async () => {
    const files = { "machines/mine.json": JSON.stringify(profile, null, "\t") };
    expect((await read(byPath, files)).machine).toEqual(profile);
    expect((await read(CLEAN.replace("eos-m290", JSON.stringify(profile)))).machine).toEqual(profile);
  });

  test("a mistake in a profile names the profile's own line", async () => {
    const files = { "machines/mine.json": JSON.stringify({ ...profile, name: [] }, null, 2) };
    expect(await read(byPath, files)).toBe("./machines/mine.json:2: name: must be text, not a list");
  });

  test("a direction without its sign is not guessed", async () => {
    const text = CLEAN.replace("eos-m290", JSON.stringify({ ...profile, gasFlow: "x" }));
    expect(await read(text)).toContain('machine.gasFlow: "x" is not known; use one of +x, -x');
  });
});

test("a geometry file is a scenario of one part", async () => {
  const file = join(scratchFolder({ "Clamp.STL": "" }), "Clamp.STL");
  expect(await readScenario(file, faultSchema)).toMatchObject({
    name: "Clamp",
    parts: [{ id: 1, file }],
    faults: [],
  });
});

test("built-in scenarios are found by name, and suggested", async () => {
  expect(await readScenario("Three-Parts", z.unknown())).toMatchObject({ name: "three-parts" });
  await expect(readScenario("helthy", faultSchema)).rejects.toThrow('did you mean "healthy"?');
  await expect(readScenario("none.yaml", faultSchema)).rejects.toThrow("none.yaml does not exist");
  await expect(readScenario(scratchFolder(), faultSchema)).rejects.toThrow("is not a file");
});
