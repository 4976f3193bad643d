import { expect, test } from "vitest";
import { FileClassifier } from "../src/sources/folder/classify-files.ts";

function read(names, settings = {}, folder = "/data/bracket") {
  return new FileClassifier(folder, settings).jobs(names);
}

const told = (jobs) =>
  jobs.map(
    ({ name, frames }) =>
      `${name}: ${frames.map(({ layer, phase, lamp }) => `${layer}${phase[0]}${lamp}`).join(" ")}`,
  );

test.each([
  ["EOS heights", ["SI3773_012030.png", "SI3773_012000.png"], ["SI3773: 400e1 401e1"]],
  [
    "EOS heights in steps of 90 µm",
    ["SI1_000090.png", "SI1_000180.png", "SI1_000270.png"],
    ["SI1: 1e1 2e1 3e1"],
  ],
  [
    "heights in mm and µm",
    ["1mm_50um.png", "0mm_950um.png", "1mm_0um.png", "1mm_99um.png"],
    ["bracket: 19e1 20e1 21e1 22e1"],
  ],
  ["no EOS tomography", ["SI38_1000_039_400_Int_32F.jpg"], []],
  ["a clamp", ["clamp_1.png", "clamp_2.png"], ["bracket: 1e1 2e1"]],
  ["a part called lamp", ["lamp_1.png", "lamp_2.png"], ["bracket: 1e1 2e1"]],
  ["words that run together", ["PowderRecoat1Lamp2.png", "postmelt1Lamp2.png"], ["bracket: 1r2 1e2"]],
  [
    "two series",
    ["lid_1.png", "lid_2.png", "lid_3.png", "cap_1.png", "cap_2.png", "cap_3.png"],
    ["bracket cap: 1e1 2e1 3e1", "bracket lid: 1e1 2e1 3e1"],
  ],
  ["NIST", ["A0002b.PNG", "B0002a.PNG", "A0002a.PNG", "B0001c.PNG"], ["bracket: 1e3 2r1 2r2 2e1"]],
  ["Peregrine", ["data/visible/0/0007.tif", "data/visible/1/0007.tif"], ["bracket: 7r1 7e1"]],
  [
    "phase folders",
    ["after-exposure/4.jpg", "after-recoat/4.jpg", "recoat-lamp-2/4.jpg"],
    ["bracket: 4r1 4r2 4e1"],
  ],
  ["phase words", ["L3_before_exposure.png", "L3_after_melting.png"], ["bracket: 3r1 3e1"]],
  ["one marked phase", ["layer_7.png", "layer_7_recoat.png"], ["bracket: 7r1 7e1"]],
  ["lamps from 0", ["layer1_recoat_light0.png", "layer1_recoat_light1.png"], ["bracket: 1r1 1r2"]],
  ["counters from 0", ["converted_ 0010.jpg", "converted_ 0000.jpg"], ["bracket: 1e1 11e1"]],
  ["times alone", ["Recoat_20210913_103844.jpg", "Recoat_20210909_143308.jpg"], ["bracket: 1r1 2r1"]],
  ["a folder for each job", ["job10/frames/1.png", "job9/frames/1.png"], ["job9: 1e1", "job10: 1e1"]],
  ["strays", ["1.png", "2.png", "logo.png", "Screenshot 2024.png", "scan 77.png"], ["bracket: 1e1 2e1"]],
])("reads %s", (_, names, expected) => {
  expect(told(read(names))).toEqual(expected);
});

const asked = (...given) => read(...given).flatMap(({ missing }) => missing.map(({ flag }) => flag));

test("a flag beats a name, only a whole word names a phase, and no phase is guessed", () => {
  expect(told(read(["4.jpg"], {}, "/ornl/after-recoat"))).toEqual(["ornl: 4r1"]);
  expect(told(read(["4.jpg"], { phase: "exposure" }, "/ornl/after-recoat"))).toEqual(["ornl: 4e1"]);
  expect(told(read(["scan_mount_4.jpg"], { phase: "recoat" }))).toEqual(["bracket: 4r1"]);
  expect(told(read(["4_recoat.jpg", "4_melt.jpg"], { phase: "recoat" }))).toEqual(["bracket: 4r1 4e1"]);
  for (const name of ["heat_spreader_1.png", "scanner_mount_1.png", "1.png"])
    expect(asked([name])).toEqual(["--phase"]);
  expect(read(["SI3773_012000.png"])[0]).toMatchObject({ missing: [], layerUm: undefined });
});

test("asks whether a layer has two frames, if the times in the names suggest it", () => {
  const at = (seconds) => new Date(1000 * (1_638_363_600 + seconds)).toISOString().replaceAll(/[-:Z]/g, "");
  const counted = (times) => times.map((seconds, index) => `SI38_0000${index + 1}_${at(seconds)}000.jpg`);
  const uneven = [0, 41, 54, 96, 109, 150];
  expect(asked(counted([0, 30, 61, 90, 122, 150]), { phase: "recoat" })).toEqual([]);
  expect(asked(counted(uneven), { phase: "recoat" })).toEqual(["--numbering"]);
  expect(told(read(counted(uneven), { numbering: "recoat-first" }))).toEqual([
    "SI38: 1r1 1e1 2r1 2e1 3r1 3e1",
  ]);
  expect(told(read(counted(uneven), { numbering: "exposure-first" }))).toEqual([
    "SI38: 1e1 2r1 2e1 3r1 3e1 4r1",
  ]);

  const shared = uneven.map((seconds, index) => `layer_${(index >> 1) + 1}_${at(seconds)}.jpg`);
  expect(asked(shared, { phase: "recoat" })).toEqual(["--numbering"]);
  expect(told(read(shared, { numbering: "recoat-first" }))).toEqual(["bracket: 1r1 1e1 2r1 2e1 3r1 3e1"]);
  expect(read(shared.slice(0, 3), { phase: "recoat" })[0].frames.map(({ attempt }) => attempt)).toEqual([
    1, 2, 1,
  ]);
});

test.each([
  [
    "{job}_L{layer}_{phase:pre|post}{lamp}",
    ["a+b_L2_POSTb.tif", "a+b_L2_prea.tif", "a+b_2.tif"],
    ["a+b: 2r1 2e2"],
  ],
  [
    "{job}/{phase}/*({layer}).jpg",
    ["x/spread/9 (3).jpg", "x/melted/8 (3).jpg", "x/other/7 (3).jpg"],
    ["x: 3r1 3e1"],
  ],
  ["z{heightUm}", ["z40.png", "z80.png", "az120.png"], ["bracket: 1e1 2e1"]],
])("follows the pattern %s", (pattern, names, expected) => {
  expect(told(read(names, { pattern }))).toEqual(expected);
});

test.each([
  ["frame.png", "needs either {layer} or {heightUm}"],
  ["{layer}_{layer}", "is there twice"],
  ["{slice}", "{slice} is not one of"],
])("refuses the pattern %s", (pattern, message) => {
  expect(() => read([], { pattern })).toThrow(message);
});
