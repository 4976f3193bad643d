// A case is a file, ours or a real one, spoilt at some of three levels: its shape, its grammar and its bytes.
import type { Random } from "@bedtwin/synth-data";
import { unzipSync, zipSync } from "fflate";
import * as write from "../../packages/scene/test/geometry/writers.ts";
import { mutateBytes, mutateText } from "./mutate.ts";
import { ODD_NUMBERS, randomMesh, randomStack } from "./shapes.ts";

export type Format = keyof typeof FORMATS;

/** How to write a file of each format, and the words of its grammar, between bars. */
const FORMATS = {
  stl: {
    write: (random: Random) => random.pick([write.asciiStl, write.binaryStl])(randomMesh(random)),
    words: "solid a\n|endsolid\n|outer loop\n|endloop\n|vertex 1 2 3\n|outer |\0| ",
  },
  obj: {
    write: writeObj,
    words: "v 1 2 3\n|f 1 2 3\n|f -1 -2 -3 |f 1/1/1 2//2 |1 2 3 |\\\n|# |surf |o a\n",
  },
  "3mf": {
    write: write3mf,
    words:
      `<!--|-->|<![CDATA[|]]>|<!DOCTYPE a [<!ENTITY b 'c'>]>|&b;|<a>|<?a |"|<b:beam/>|<object id="1"/>|` +
      '<vertices>|</vertices>|<triangles>|<vertex x="1" y="2" z="3"/>|<triangle v1="0" v2="1" v3="2"/>|' +
      '<item objectid="1"/>|<component objectid="1"/>|<component objectid="3"/>|' +
      '<b:beam v1="0" v2="1" r1="2" r2="0"/>|<b2:ball vindex="1" r="3"/>| cap1="butt"| type="support"|' +
      '<part id="2" subtype="negative_part"/>|<volume firstid="0" lastid="99"/>',
  },
  cli: {
    write: writeCli,
    words:
      "$$LAYER/75\n|$$POLYLINE/1,1,3,0,0,900,0,0,900\n|$$HATCHES/1,1,0,0,9,9\n|$$GEOMETRYEND\n|" +
      "$$UNITS/1\n|$$BINARY\n|$$ALIGN\n|$$LAYERS/3\n|$$HEADEREND|//|,1|$$UNITS | ",
  },
  ilt: {
    write: writeIlt,
    words:
      "$$LAYER/75\n|$$HATCHES/1,3,0,0,900,0,900,0,0,900,0,900,0,0\n|$$POLYLINE/1,2,2,0,0,900,0\n|,1|$$UNITS/1\n",
  },
};

export function randomCase(random: Random, format: Format, realFiles: readonly Buffer[]): Buffer {
  const isReal = realFiles.length > 0 && random.chance(0.05);
  let bytes = isReal ? random.pick(realFiles) : Buffer.from(FORMATS[format].write(random));
  const asText = (file: Uint8Array): Buffer =>
    Buffer.from(
      mutateText(random, Buffer.from(file).toString("latin1"), FORMATS[format].words.split("|")),
      "latin1",
    );
  const changes = random.integer(isReal ? 1 : 0, 3);
  if (format === "3mf" || format === "ilt") {
    const parts: Record<string, Uint8Array> = unzipSync(bytes);
    const names = Object.keys(parts).filter((name) => /\.(model|config|rels|cli)$/.test(name));
    // The largest part is the likeliest.
    names.push(names.reduce((a, b) => (parts[a].length > parts[b].length ? a : b)));
    for (let left = changes; left > 0; left--) {
      const name = random.pick(names);
      parts[name] = asText(parts[name]);
    }
    bytes = Buffer.from(zipSync(parts, { level: random.pick([0, 0, 1]), mtime: "2020-01-02" }));
    while (random.chance(0.2)) bytes = mutateBytes(random, bytes);
    return bytes;
  }
  for (let left = changes; left > 0; left--) {
    bytes = random.chance(bytes.includes(0) ? 0.2 : 0.9) ? asText(bytes) : mutateBytes(random, bytes);
  }
  return bytes;
}

function writeObj(random: Random): string {
  const mesh = randomMesh(random);
  const numbers = new Map(
    [...new Set(mesh.flat().map((point) => point.join(" ")))].map((point, at) => [point, at + 1]),
  );
  const corner = random.pick<(vertex: number) => string>([
    String,
    (vertex) => `${vertex}/1/1`,
    (vertex) => `${vertex - numbers.size - 1}//1`,
  ]);
  const faces = mesh.map((triangle) => triangle.map((point) => corner(numbers.get(point.join(" "))!)));
  return [
    ...[...numbers.keys()].map((point) => `v ${point}`),
    ...faces.map((face) => `f ${face.join(" ")}`),
  ].join("\n");
}

function write3mf(random: Random): Buffer {
  const some = (make: () => string): string => Array.from({ length: random.integer(1, 3) }, make).join("");
  const reference = (tag: string, highestId: number): string => {
    const matrix = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0].map((value) =>
      random.chance(0.9) ? value : random.chance(0.05) ? random.pick(ODD_NUMBERS) : random.integer(-3, 3),
    );
    const target = random.chance(0.1)
      ? 'p:path="/3D/a.model" objectid="1"'
      : `objectid="${random.integer(1, highestId)}"`;
    return `<${tag} ${target} transform="${matrix.join(" ")}"/>`;
  };
  const mesh = (id: number, type: string): string =>
    `<object id="${id}" type="${type}">${write.meshXml(randomMesh(random).slice(0, 500))}</object>`;
  const group = (id: number): string =>
    `<object id="${id}"><components>${some(() => reference("component", id - 1))}</components></object>`;
  const second = random.chance(0.5)
    ? `<object id="2">${writeLattice(random)}</object>`
    : mesh(2, random.pick(["model", "support", "solidsupport", "surface", "other"]));
  const objects = mesh(1, "model") + second + group(3) + group(4);
  const unit = random.pick(["millimeter", "micron", "meter"]);
  const part = (): string =>
    `<part id="${random.integer(1, 2)}" subtype="${random.pick(["normal_part", "negative_part", "modifier_part"])}"/>`;
  const volume = (): string =>
    `<volume firstid="${random.integer(0, 12)}" lastid="${random.integer(11, 99)}"><metadata type="volume" key="volume_type" value="${random.pick(["ModelPart", "NegativeVolume"])}"/></volume>`;
  return write.threeMf(
    write.modelXml(
      objects,
      some(() => reference("item", 4)),
      `unit="${unit}"`,
    ),
    {
      "3D/a.model": write.modelXml(mesh(1, "model"), ""),
      ...random.pick<Record<string, string>>([
        {},
        { "Metadata/model_settings.config": `<config><object id="3">${some(part)}</object></config>` },
        { "Metadata/Slic3r_PE_model.config": `<config><object id="1">${some(volume)}</object></config>` },
      ]),
    },
  );
}

function writeLattice(random: Random): string {
  const number = (): number => (random.chance(0.02) ? random.pick(ODD_NUMBERS) : random.integer(0, 20) / 2);
  const points = Array.from({ length: random.integer(2, 20) }, () => [number(), number(), number()]);
  const cap = (): string => random.pick(["butt", "sphere", "hemisphere"]);
  const end = (): number => random.integer(0, points.length - 1);
  const beams = Array.from(
    { length: random.integer(1, 40) },
    () => `v1="${end()}" v2="${end()}" r1="${number() / 4}" r2="${number() / 4}" cap1="${cap()}"`,
  );
  const clipping = `clippingmesh="1" clippingmode="${random.pick(["none", "inside", "outside"])}"`;
  const balls = `ballradius="${number() / 4}" ballmode="${random.pick(["none", "all"])}"`;
  return write.latticeXml(points, beams, `radius="1" cap="${cap()}" ${clipping} ${balls}`);
}

function writeCli(random: Random): string | Buffer {
  const layers = randomStack(random);
  const header = random.pick(["", `$$LAYERS/${layers.length}\n$$DIMENSION/-5,-5,0,10,10,2\n`]);
  if (random.chance(0.4)) return write.binaryCli(layers, random.chance(0.5), header);
  // Some layers, or all, have their contours as hatches.
  const share = random.pick([0, 0.3, 1]);
  return write
    .asciiCli(layers, header)
    .replaceAll(/POLYLINE\/1,\d+,\d+,(.*)/g, (polyline, points: string) =>
      random.chance(share) ? write.hatches(...write.sidesOf(points.split(",").map(Number))) : polyline,
    );
}

function writeIlt(random: Random): Buffer {
  const kinds = ["001_s1_vk", "001_s1_uk", "001_s1_vs", "001_st_vk", "001_st_sx", "002_s1_vk", "other"];
  const names = random.shuffled(kinds).slice(0, random.integer(1, 4));
  const files = names.map((name) => [`modelsection_${name}.cli`, Buffer.from(writeCli(random))]);
  return Buffer.from(zipSync(Object.fromEntries(files), { level: 0, mtime: "2020-01-02" }));
}
