import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { fitPod, readTrials } from "../src/pod/index.ts";

/** Flaws of 0.1, 0.2 and so on, with their results. */
const ladder = (results) => [...results].map((digit, at) => ({ size: (at + 1) / 10, hit: digit === "1" }));
const study = ladder("000001001011011111111111");

// The expected figures are from a separate fit with SciPy, which finds the bounds as roots.
test.each([
  ["linear", "wald", [0.946, 1.4455, 2.4755]],
  ["linear", "likelihood-ratio", [0.946, 1.4455, 2.0205]],
  ["log", "wald", [0.8684, 1.4936, 3.8664]],
  ["log", "likelihood-ratio", [0.8684, 1.4936, 2.6146]],
])("the fit on a %s scale with the %s bound gives known answers, in any unit", (scale, bound, answers) => {
  for (const unit of [1, 1e-6, 1e4]) {
    const trials = study.map(({ size, hit }) => ({ size: size * unit, hit })).toReversed();
    const { a50, a90, a9095, method, curve } = fitPod(trials, { scale, bound });
    expect([a50, a90, a9095].map((size) => size / unit)).toEqual(
      answers.map((size) => expect.closeTo(size, 3)),
    );
    expect(method.toLowerCase()).toContain(bound.replace("-", " "));
    for (const { size, pod, lower, upper } of curve.slice(0, -1))
      expect([lower < pod, pod <= upper, lower > 0.9]).toEqual([true, true, size > a9095]);
  }
});

test("a90/95 lies above the true a90 in 95% of studies", () => {
  const random = seedrandom("pod");
  const draw = (size) => ({ size, hit: random() < 1 / (1 + Math.exp(-15 * (size - 0.26))) });
  const fits = Array.from({ length: 100 }, () =>
    fitPod(Array.from({ length: 60 }, () => draw(0.7 * random()))),
  );
  expect(fits.filter(({ a9095 }) => a9095 >= 0.26 + Math.log(9) / 15).length).toBeGreaterThanOrEqual(95);
});

test("near separation, where Wald has no bound, the likelihood ratio's is given and named", () => {
  const trials = ladder("00000101111111");
  expect(fitPod(trials, { bound: "wald" }).fitted).toBe(false);
  expect(fitPod(trials).method).toMatch(/^likelihood ratio/);
});

test.each([
  ["too-few", ladder("001011")],
  ["no-hits", ladder("000000000000")],
  ["no-misses", ladder("111111111111")],
  ["separated", ladder("000000111111")],
  ["separated", [...ladder("000000111111"), { size: 0.6, hit: true }]],
  ["no-trend", ladder("111111000000")],
  ["no-trend", ladder("111101010000")],
  ["no-trend", ladder("010110010110")],
  ["no-trend", ladder("010110010110").map(({ hit }) => ({ size: 1, hit }))],
  ["out-of-range", ladder("00000000000010000000100000100010010001")],
])("data that cannot support a fit is refused as %s", (reason, trials) => {
  expect(fitPod(trials)).toMatchObject({ fitted: false, reason });
  expect(fitPod(trials)).not.toHaveProperty("a90");
});

test("29 hits above the largest miss demonstrate a size, and 28 do not", () => {
  expect(fitPod(ladder(`000${"1".repeat(40)}`)).demonstrated).toMatchObject({ size: 3.2, hits: 29 });
  expect(fitPod(ladder(`000${"1".repeat(28)}`)).demonstrated).toBeUndefined();
});

function workbook(...names) {
  const rows = [
    ["Size", "Hit"],
    [0.5, 0],
    [1.25, 1],
    [1200, 1],
  ].map((row, at) => {
    const cell = (value, column) =>
      `<c r="${"AB"[column]}${at + 1}"${at ? "" : ' t="str"'}><v>${value}</v></c>`;
    return `<row r="${at + 1}">${row.map(cell).join("")}</row>`;
  });
  const each = (text) => names.map(text).join("");
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";
  const parts = {
    "xl/workbook.xml": `<workbook><sheets>${each((name) => `<sheet name="${name}" r:id="${name}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((name) => `<Relationship Id="${name}" Type="${type}" Target="${name}.xml"/>`)}</Relationships>`,
    ...Object.fromEntries(
      names.map((name) => [
        `xl/${name}.xml`,
        `<worksheet><sheetData>${rows.join("")}</sheetData></worksheet>`,
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

const read = (content, options) => readTrials(join(scratchFolder({ table: content }), "table"), options);

test.each([
  ["no headings", "0.5,0\n1.25,1\n1200,1"],
  ["an index and empty cells", "Index,x,y,,\n1,0.5,0,,\n2,1.25,1,,\n3,1200,1,,\n,,,,\n"],
  ["an index without a heading", "7 0.5 0\n8   1.25 1\n9 1200 1\n"],
  [
    "decimal commas under a title",
    "sep=;\r\nStudy 4, line 1\r\n\r\nGröße;Erkannt\r\n0,5;nein\r\n1,250;ja\r\n1.200;ja\r\n",
  ],
  ["quotes and words, hits first", 'Result,Length\nMISS,"0.50"\nHit,"1.25"\nhit,"1,200.0"\n'],
  [
    "units, and a note below",
    "id\tsize\tfound\tdepth\n\tmm\t\t\nA\t0.5 mm\tno\t-\nB\t1.25mm\tYes\t-\nC\t1.2E3 mm\tTRUE\t-\nChecked by QA\n",
  ],
  ["a title as wide as the headings", "Study 4, line B\nsize,hit\n0.5,0\n1.25,1\n1200,1"],
  ["full-width digits", "size,hit\n０．５,０\n１．２５,１\n１２００,１\n"],
  ["a row of largest values", "id,size,hit\nA,0.5,0\nB,1.25,1\nC,1200,1\nMax,1200,1\nTotal,1201.75,2"],
  ["an inspector called Max", "inspector,size,hit\nMax,0.5,0\nAnn,1.25,1\nMax,1200,1"],
  ["empty rows to the end of the sheet", `0.5,0\r1.25,1\r1200,1${"\r,".repeat(200_000)}`],
  ["repeated headings", "size,hit\n0.5,0\nsize,hit\n1.25,1\n1200,1\n"],
  ["UTF-16", Buffer.from("\uFEFFa\thit\r\n0.5\t0\r\n1.25\t1\r\n1200\t1\r\n", "utf16le")],
  ["xlsx", workbook("Flaws")],
  ["a chosen sheet", workbook("A", "B"), { sheet: "b" }],
  [
    "chosen columns",
    "length,depth,Ann,Bo\n3,0.5,1,0\n4,1.25,0,1\n6,1200,1,1",
    { sizeColumn: "Depth", hitColumn: "4" },
  ],
])("a table with %s is read", async (_, content, options) => {
  expect((await read(content, options)).trials).toEqual([
    { size: 0.5, hit: false },
    { size: 1.25, hit: true },
    { size: 1200, hit: true },
  ]);
});

test.each([
  ["size,hit\n0.5,0\n0.7,\n0.9,1", /row 3: an empty cell is not a hit/],
  ["0.4,maybe\n0.5,0\n0.9,1", /row 1: "maybe" is not a hit/],
  ["n/a,1\n0.5,0\n0.9,1", /row 1: "n\/a" is not a size/],
  ["size,hit\n-0.5,0\n0.9,1", /row 2: "-0.5" is not a size/],
  ["size;hit\n900;0\n1,200;1", /row 3: "1,200" can be read in more than one way/],
  ["size,hit\n0.5 mm,0\n900 um,1", /row 3: .* unit/],
  ["length,depth,hit\n3,0.5,0\n5,0.9,1", /Any of "length", "depth" .* --size-column/],
  ["size,Ann,Bo\n0.5,0,1\n0.9,1,1", /Any of "Ann", "Bo" .* --hit-column/],
  ["size,hit\nn/a,yes\n0.5,no\n0.9,yes", /row 2: "n\/a" is not a size/],
  ["size,hit\n2,5,0\n3,25,1\n7,5,1", /more cells than the headings/],
  ["size,hit\n", /has no row/],
  [workbook("A", "B"), /--sheet/],
  ["PK not a zip", /neither text nor/],
])("an unclear table is refused with its cause (%#)", async (content, message) => {
  await expect(read(content)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});
