import { join } from "node:path";
import { InputError, readModel } from "@bedtwin/scene";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../scratch-folder.ts";
import { areas, asciiCli, asciiStl, binaryCli, binaryStl, box, read } from "./meshes.ts";

const part = box([12.5, 8, 4], [-2.5, 0, -1]);
const ascii = asciiStl(part);

describe("STL", () => {
  test.each([
    ["binary", binaryStl(part)],
    ['binary that begins with "solid"', binaryStl(part, { header: "solid facet normal" })],
    ["binary with a count of 0", binaryStl(part, { count: 0 })],
    ["binary with too low a count", binaryStl(part, { count: 5 })],
    ["binary with too high a count", binaryStl(part, { count: 66 })],
    [
      "binary with bytes after its end",
      Buffer.concat([binaryStl(part, { header: "solid" }), Buffer.from("\r\n")]),
    ],
    ["ASCII", ascii],
    ["ASCII with a BOM, CRLF, tabs and capitals", `\uFEFF ${ascii.toUpperCase().replaceAll("\n", "\r\n\t")}`],
    ["ASCII on one line", ascii.replaceAll("\n", " ")],
    ["ASCII with long exponents", asciiStl(part, (mm) => mm.toExponential(6).replace(/e(.)/, "E$100"))],
    ["ASCII with decimal commas", ascii.replaceAll(".", ",")],
    ["ASCII in two solids", asciiStl(part.slice(0, 5)) + asciiStl(part.slice(5))],
    [
      "ASCII with odd names and normals",
      ascii.replaceAll("part", "outer vertex é").replaceAll("0 0 0\nouter", "nan nan nan\nouter"),
    ],
    ["ASCII without endsolid", ascii.replace("endsolid part", "")],
  ])("%s", async (_, content) => {
    const { solid, boundsMm } = await read("PART.Stl", content);
    expect(boundsMm).toEqual([
      [-2.5, 0, -1],
      [10, 8, 3],
    ]);
    expect(areas(solid, -0.5, 3)).toEqual([100, 100]);
  });
});

describe("OBJ", () => {
  // A U that lies on its back, so that sections cut through its concave ends.
  const outline = [
    [0, 0],
    [9, 0],
    [9, 6],
    [6, 6],
    [6, 2],
    [3, 2],
    [3, 6],
    [0, 6],
  ];
  const vertices = [0, 5].flatMap((y) => outline.map(([x, z]) => `v ${x} ${y} ${z}`)).join("\n");
  const faces = [
    outline.map((_, at) => at + 1),
    outline.map((_, at) => 16 - at),
    ...outline.map((_, at) => [at + 1, at + 9, ((at + 1) % 8) + 9, ((at + 1) % 8) + 1]),
  ];
  const obj = (write) =>
    `# a U\nmtllib gone.mtl\n${vertices}\nvt 0 0\nvn 0 0 1\n${faces.map((face) => `f ${face.map(write).join(" ")}`).join("\n")}`;

  test.each([
    ["concave faces", obj(String)],
    ["texture and normal numbers", obj((vertex) => `${vertex}/1/1`)],
    ["negative numbers", obj((vertex) => `${vertex - 17}//1`)],
    ["continued lines", obj((vertex, at) => (at === 1 ? `\\\r\n${vertex}` : vertex))],
    [
      "colours, comments and a BOM",
      `\uFEFF${obj(String).replaceAll(/^v .*/gm, "$& 1 0 0").replaceAll("\n", " # note\r\n")}`,
    ],
  ])("%s", async (_, content) => {
    const { solid, notes } = await read("u.OBJ", content);
    expect(areas(solid, 1, 4)).toEqual([45, 30]);
    expect(notes).toEqual([]);
  });
});

describe("Common Layer Interface", () => {
  const square = (from, to) => [from, from, to, from, to, to, from, to, from, from];
  const reversed = (points) => points.map((_, at) => points[points.length - 2 - at + 2 * (at % 2)]);
  const ring = [
    { direction: 1, points: square(-500, 500) },
    { direction: 0, points: reversed(square(-200, 200)) },
  ];
  const layers = [
    [0, []],
    [10, ring],
    [20, ring.slice(0, 1)],
    [30, ring],
    [40, []],
  ];

  const mapLines = (change) =>
    layers.map(([z, lines]) => [z, lines.map((line) => ({ ...line, ...change(line) }))]);

  test.each([
    ["ASCII", asciiCli(layers)],
    ["binary, short", binaryCli(layers, false)],
    ["binary, long", binaryCli(layers, true)],
    [
      "holes known only by their mark",
      asciiCli(mapLines(({ direction }) => (direction ? {} : { points: square(-200, 200) }))),
    ],
    ["holes known only by their turn", asciiCli(mapLines(() => ({ direction: 1 })))],
    ["loops marked as open", asciiCli(mapLines(() => ({ direction: 2 })))],
    [
      "loops that do not repeat their first point",
      asciiCli(mapLines(({ points }) => ({ points: points.slice(0, -2) }))),
    ],
    ["layers out of order", asciiCli(layers.toReversed())],
  ])("%s", async (_, content) => {
    const { solid, boundsMm, layerHeightsMm } = await read("ring.CLI", content);
    expect(layerHeightsMm).toEqual([0, 0.1, 0.2, 0.3, 0.4]);
    expect(boundsMm).toEqual([
      [-5, -5, 0.1],
      [5, 5, 0.3],
    ]);
    expect(solid.boundsMm[0][2]).toBe(0);
    expect(areas(solid, 0, 0.01, 0.1, 0.101, 0.2, 0.1 * 3, 0.31)).toEqual([0, 84, 84, 100, 100, 84, 0]);
  });

  test("placed layers keep their order and thickness", async () => {
    const { solid } = await read("ring.cli", asciiCli(layers));
    expect(areas(solid.place({ scale: 2, rotateDeg: 30, moveMm: [9, 9, 1] }), 1, 1.2, 1.4, 1.6)).toEqual([
      0, 336, 400, 336,
    ]);
  });

  test("short coordinates have no sign where the stated bounds say so", async () => {
    const far = [[10, [{ direction: 1, points: square(32_000, 33_000) }]]];
    const { solid, boundsMm } = await read(
      "far.cli",
      binaryCli(far, false, "$$DIMENSION/320,320,0,330,330,0.1\n"),
    );
    expect(boundsMm[1]).toEqual([330, 330, 0.1]);
    expect(areas(solid, 0.1)).toEqual([100]);
  });

  test.each([
    [/only hatches/, asciiCli([[10, []]]).replace("POWER/200", "HATCHES/1,1,0,0,9,9")],
    [/\$\$UNITS/, asciiCli(layers).replace("UNITS", "USERDATA")],
    [/cut short/, asciiCli(layers).slice(0, 200)],
    [/cut short/, asciiCli(layers).replace("$$GEOMETRYEND", "")],
    [/line 10 has .* where the next command belongs/, asciiCli(layers).replace("1,1,5,", "1,1,4,")],
    [/line 10 counts 4.5 points/, asciiCli(layers).replace("1,1,5,", "1,1,4.5,")],
    [/point is not a number, or is absurdly large/, asciiCli(layers).replaceAll("500", "1e300")],
    [/height of a layer .* absurdly large/, asciiCli([...layers, [1e20, []]])],
    [/cut short/, binaryCli(layers, true).subarray(0, -20)],
    [/counts 90 layers and it holds 5/, binaryCli(layers, true, "$$LAYERS/90\n")],
  ])("refuses with %s", async (message, content) => {
    await expect(read("ring.cli", content)).rejects.toThrow(message);
  });
});

describe("refusals", () => {
  const slanted = [
    [
      [0, 0, 0],
      [10.1, 0.3, 3.3],
      [1.7, 9.9, 7.7],
    ],
  ];
  test.each([
    ["a.stl", "", /the file is empty/],
    ["a.stl", "solid a\nendsolid a\n", /no triangles/],
    ["a.stl", binaryStl([]), /no triangles/],
    ["a.stl", binaryStl(slanted), /no thickness/],
    ["a.stl", asciiStl(part, (mm) => `${mm}e-308`).replaceAll(/(\S+)e-308 /g, "$1 "), /no thickness/],
    [
      "a.stl",
      binaryStl(part.filter((triangle) => triangle.every((point) => point[2] === 3))),
      /no thickness/,
    ],
    [
      "a.stl",
      binaryStl(part.filter((triangle) => triangle.every((point) => point[1] === 8))),
      /no thickness/,
    ],
    [
      "a.stl",
      binaryStl([
        ...part,
        [
          [NaN, 0, 0],
          [1, 0, 0],
          [0, 1, 1],
        ],
      ]),
      /not a number/,
    ],
    ["a.stl", ascii.replace("-2.5", "1.#QNAN"), /line \d+ has "1.#QNAN" where a number belongs/],
    ["a.stl", binaryStl(part).subarray(0, 500), /cut short.*counts 12 triangles and it holds 8/],
    ["a.stl", binaryStl(part).subarray(0, 584), /cut short.*counts 12 triangles and it holds 10/],
    ["a.stl", ascii.slice(0, ascii.lastIndexOf("vertex") + 9), /cut short at line 83/],
    ["a.stl", ascii.slice(0, ascii.lastIndexOf("facet normal")), /cut short.*endsolid/],
    ["a.stl", "\n<!DOCTYPE html><html></html>", /a web page/],
    ["a.3mf", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", /Git LFS pointer/],
    ["a.stl", "ISO-10303-21;\nHEADER;", /STEP/],
    ["a.stl", Buffer.from(`\uFEFF${ascii}`, "utf16le"), /UTF-16/],
    ["a.obj", ascii, /Name it .stl/],
    ["a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\n", /no triangles/],
    ["a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 4\n", /vertex 4 of 3/],
    ["a.obj", "v 0 0 0\nv 1 0\nv 0 1 1\nf 1 2 3\n", /line 2 has nothing where a number belongs/],
    ["a.obj", "v 0 0 0\nsurf 0 1 0 1 1\n", /free-form/],
  ])("%s (%#)", async (name, content, message) => {
    const error = await read(name, content).catch((caught) => caught);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(error.message).toMatch(new RegExp(`^Cannot read .*${name}: .*$`));
  });

  test("a folder and a missing file", async () => {
    const folder = scratchFolder();
    await expect(readModel(folder)).rejects.toThrow(/a folder/);
    await expect(readModel(join(folder, "gone.stl"))).rejects.toThrow(/no such file/);
  });
});
