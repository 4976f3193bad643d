import { expect, test } from "vitest";
import { Naming } from "../src/sources/folder/naming.ts";

function read(names, settings = {}, folder = "/data/bracket") {
  return new Naming(folder, settings).jobs(names, new Map());
}

const told = (jobs) =>
  jobs.map(
    ({ name, frames }) =>
      `${name}: ${frames.map(({ layer, phase, lamp }) => `${layer}${phase[0]}${lamp}`).join(" ")}`,
  );

test.each([
  ["EOS heights", ["SI3773_012030.png", "SI3773_012000.png"], ["SI3773: 400e1 401e1"]],
  [
    "EOS tomography",
    ["SI38_1000_039_400_Int_32F.jpg", "SI38_999_039_360_Int_32F.jpg"],
    ["SI38: 999e1 1000e1"],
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

test("takes the phase from the watched folder's name, then from the user, and otherwise says that it guessed", () => {
  const powderBed = ["SI38_00009_20211201T125928.564000.jpg", "SI38_00010_20211201T125959.jpg"];
  expect(told(read(["4.jpg"], { phase: "exposure" }, "/ornl/after-recoat"))).toEqual(["ornl: 4r1"]);
  expect(told(read(powderBed, { phase: "recoat" }))).toEqual(["SI38: 9r1 10r1"]);
  expect(read(powderBed)[0].unphased).toBe(powderBed[0]);
  expect(read(["SI3773_012000.png"])[0]).toMatchObject({ unphased: undefined, layerUm: 30 });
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
