import { expect, test } from "vitest";
import { areas, box, meshXml, modelXml, read, threeMf } from "./meshes.ts";

const cube = box([10, 10, 10]);
const bore = box([4, 4, 20], [3, 3, 5]);
const object = (id, triangles, type = "model") =>
  `<object id="${id}" type="${type}">${meshXml(triangles)}</object>`;
const group = (id, ...components) =>
  `<object id="${id}"><components>${components.map((each) => `<component ${each}/>`).join("")}</components></object>`;
const move = (x, y, z) => `transform="1 0 0 0 1 0 0 0 1 ${x} ${y} ${z}"`;
const read3mf = (...parts) => read("part.3MF", threeMf(...parts));

test("the unit applies to vertices and to moves, and transforms compose inner first", async () => {
  const objects = object(1, cube) + group(2, `objectid="1" ${move(1, 0, 0)}`);
  const item = '<item objectid="2" transform="0 2 0 -1 0 0 0 0 1 0 0 5"/>';
  const { solid, boundsMm } = await read3mf(modelXml(objects, item, 'unit="centimeter"'));
  expect(boundsMm).toEqual([
    [-100, 20, 50],
    [0, 220, 150],
  ]);
  expect(areas(solid, 51)).toEqual([20_000]);
});

test("a mirrored instance overlaps its original without cancelling it", async () => {
  const items = '<item objectid="1"/><item objectid="1" transform="-1 0 0 0 1 0 0 0 1 15 0 0"/>';
  const { solid, notes } = await read3mf(modelXml(object(1, cube), items));
  expect(areas(solid, 5)).toEqual([150]);
  expect(notes).toEqual([]);
});

test("thousands of copies in one place are read as one, with nothing to repair", async () => {
  const objects = object(1, cube) + group(2, ...Array(10_000).fill('objectid="1"'));
  const items = `<item objectid="2"/><item objectid="1" ${move(20, 0, 0)}/>`;
  const { solid, notes } = await read3mf(modelXml(objects, items));
  expect([areas(solid, 5), notes]).toEqual([[200], []]);
});

test("an item with a negative volume is carved once, however often it is repeated", async () => {
  const volume = (first, type) =>
    `<volume firstid="${first}" lastid="${first + 11}"><metadata type="volume" key="volume_type" value="${type}"/></volume>`;
  const config = `<config><object id="1">${volume(0, "ModelPart")}${volume(12, "NegativeVolume")}</object></config>`;
  const model = modelXml(object(1, [...cube, ...bore]), '<item objectid="1"/>'.repeat(10_000));
  const { solid, notes } = await read3mf(model, { "Metadata/Slic3r_PE_model.config": config });
  expect([areas(solid, 7), notes]).toEqual([[84], ["Cut away 1 negative volume."]]);
});

test("items and components may lie in other parts", async () => {
  const path = 'p:path="/3D/Objects/a.model" objectid="1"';
  const root = modelXml(
    group(1, `${path} ${move(20, 0, 0)}`),
    `<item objectid="1"/><item ${path}/>`,
    'requiredextensions="p"',
  );
  const { solid } = await read3mf(root, { "3D/Objects/a.model": modelXml(object(1, cube), "") });
  expect(areas(solid, 5)).toEqual([200]);
});

test.each([
  ["end tags", (xml) => xml.replaceAll(/<(vertex|triangle)( [^>]*)\/>/g, "<$1$2></$1>")],
  ["other quotes and order", (xml) => xml.replaceAll(/x="(10)" y="(\d+)"/g, "y='$2'\r\n x='$1'")],
  ["more attributes", (xml) => xml.replace('v3="11"', 'v3="11" pid="2"')],
  ["a bracket in a value", (xml) => xml.replace('v3="11"', 'v3="11" note="/>"')],
  ["a mesh in a comment", (xml) => xml.replace("<mesh>", `<!-- ${meshXml(bore)} --><mesh>`)],
  ["a prefix and a BOM", (xml) => `\uFEFF${xml.replaceAll(/<(\/?)(?=\w)/g, "<$1c:")}`],
])("XML with %s reads the same", async (_, respell) => {
  const { solid, boundsMm } = await read3mf(respell(modelXml(object(1, cube))));
  expect(boundsMm).toEqual([
    [0, 0, 0],
    [10, 10, 10],
  ]);
  expect(areas(solid, 5)).toEqual([100]);
});

test("supports are kept apart, and count in the bounds", async () => {
  const objects = object(1, cube) + object(2, box([2, 2, 5], [0, 0, -5]), "solidsupport");
  const { solid, supports, boundsMm } = await read3mf(
    modelXml(objects, '<item objectid="1"/><item objectid="2"/>'),
  );
  expect([areas(solid, -1, 1), areas(supports, -1, 1)]).toEqual([
    [0, 100],
    [4, 0],
  ]);
  expect(boundsMm[0]).toEqual([0, 0, -5]);
});

test("in a Bambu project a modifier is no material, and a negative volume cuts only its own item", async () => {
  const objects =
    object(1, cube) +
    object(2, box([50, 50, 50]), "other") +
    object(3, bore, "other") +
    object(5, box([1, 1, 10], [4, 4, 0]));
  const root = modelXml(
    objects + group(4, 'objectid="1"', 'objectid="2"', 'objectid="3"'),
    '<item objectid="4"/><item objectid="5"/>',
  );
  const parts = ["normal_part", "modifier_part", "negative_part"].map(
    (type, at) => `<part id="${at + 1}" subtype="${type}"/>`,
  );
  const { solid, boundsMm, notes } = await read3mf(root, {
    "Metadata/model_settings.config": `<config><object id="4">${parts.join("")}</object></config>`,
  });
  expect(areas(solid, 2, 7, 12)).toEqual([100, 85, 0]);
  expect(areas(solid.place({ scale: 2, rotateDeg: 10, moveMm: [0, 0, 0] }), 14)).toEqual([340]);
  expect(boundsMm[1]).toEqual([10, 10, 10]);
  expect(notes).toEqual(["Left out 1 modifier volume.", "Cut away 1 negative volume."]);
});

test("in a PrusaSlicer project the volumes of one mesh have their own roles", async () => {
  const volumes = ["ModelPart", "SupportBlocker", "NegativeVolume"].map(
    (type, at) =>
      `<volume firstid="${12 * at}" lastid="${12 * at + 11}"><metadata type="volume" key="volume_type" value="${type}"/></volume>`,
  );
  const { solid, boundsMm } = await read3mf(modelXml(object(1, [...cube, ...box([50, 50, 50]), ...bore])), {
    "Metadata/Slic3r_PE_model.config": `<config><object id="1">${volumes.join("")}</object></config>`,
  });
  expect(areas(solid, 2, 7, 12)).toEqual([100, 84, 0]);
  expect(boundsMm[1]).toEqual([10, 10, 10]);
});

test("an item of collapsed triangles adds nothing, even with a negative volume", async () => {
  const dot = meshXml([cube[0]]).replace('v2="1"', 'v2="0"');
  const objects =
    object(1, cube) + `<object id="2">${dot}</object>` + group(3, 'objectid="2"', 'objectid="1"');
  const { boundsMm } = await read3mf(modelXml(objects, '<item objectid="1"/><item objectid="3"/>'), {
    "Metadata/model_settings.config": '<c><object id="3"><part id="1" subtype="negative_part"/></object></c>',
  });
  expect(boundsMm.flat()).toEqual([0, 0, 0, 10, 10, 10]);
});

test("an item that was switched off in a slicer is left out", async () => {
  const items = `<item objectid="1" printable="1"/><item objectid="1" printable="0" ${move(20, 0, 0)}/>`;
  const { solid, notes } = await read3mf(modelXml(object(1, cube), items));
  expect(areas(solid, 5)).toEqual([100]);
  expect(notes).toEqual(["Left out 1 item marked as not printable."]);
});

const sound = modelXml(object(1, cube));

test.each([
  [
    /requires the 3MF boolean operations extension/,
    threeMf(
      modelXml(object(1, cube), undefined, 'xmlns:o="/booleanoperations/2023/07" requiredextensions="p o"'),
    ),
  ],
  [/no items/, threeMf(modelXml(object(1, cube), ""))],
  [/marked as not printable/, threeMf(modelXml(object(1, cube), '<item objectid="1" printable="0"/>'))],
  [/no triangles/, threeMf(modelXml(object(1, [])))],
  [/no object "1"/, threeMf(modelXml(object(2, cube)))],
  [/\/gone.model is missing/, threeMf(modelXml("", '<item objectid="1" p:path="/gone.model"/>'))],
  [/unit "cubit"/, threeMf(modelXml(object(1, cube), undefined, 'unit="cubit"'))],
  [/"NaN" where a number belongs/, threeMf(sound.replace('x="10"', 'x="NaN"'))],
  [/vertex 99 of 36/, threeMf(sound.replace('v1="3"', 'v1="99"'))],
  [/not sound XML/, threeMf(sound.slice(0, 900))],
  [/cut short/, threeMf(sound).subarray(0, 400)],
  [/^.{1,500}$/, threeMf(modelXml("", `<item objectid="1" p:path="a&#10;${"b".repeat(999)}"/>`))],
  [
    /no range of triangles/,
    threeMf(sound, { "Metadata/Slic3r_PE_model.config": '<volume firstid="0.5" lastid="11"/>' }),
  ],
])("refuses with %s", async (message, content) => {
  await expect(read("part.3mf", content)).rejects.toThrow(message);
});
