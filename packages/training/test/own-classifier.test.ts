import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Analyser, loadSegmenter, openSession, writePatch } from "@bedtwin/monitor";
import { InputError } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { Graph } from "../src/train/graph/graph.ts";

const folder = await mkdtemp(join(tmpdir(), "bedtwin-classifier-"));
afterAll(() => rm(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

/** Gives a patch the class at this index if it is dark, and otherwise the third, which is normal. */
async function darknessModel({
  input = "patch",
  shape = ["N", 3, 32, 32],
  output = "classes",
  classes = 6,
  dark = 4,
} = {}) {
  const graph = new Graph();
  const mean = graph.reshape(graph.op("ReduceMean", [graph.input(input, shape)]), [1, 1]);
  const signs = new Float32Array(classes).map((_, at) => (at === 2) - (at === dark));
  graph.output(output, graph.op("Mul", [graph.op("Sub", [mean, 0.4]), graph.constant(signs)]), [
    "N",
    classes,
  ]);
  const file = join(folder, "model.onnx");
  await writeFile(file, graph.encode());
  return file;
}

const grid = { width: 300, height: 220, mmPerPx: 0.2 };

/** Powder, with so many dark patches in the second row. */
function bedWith(patches) {
  const random = new Random(patches, "bed");
  const isDark = (at) => Math.floor(at / 300 / 50) === 1 && at % 300 < 50 * patches;
  return {
    ...grid,
    data: new Uint8Array(300 * 220).map((_, at) => (isDark(at) ? 90 : 128) + 3 * random.normal()),
  };
}

async function analyse(model, phase, bed, reference) {
  const analyser = new Analyser(await loadSegmenter(model), { grid, recoatDirection: "x" });
  return analyser.analyse({ layer: 1, phase, attempt: 1 }, bed, reference);
}

test("a kind counts from three patches, however unsure each is", async () => {
  const model = await darknessModel();
  expect(await analyse(model, "recoat", bedWith(2))).toMatchObject({ judged: true, defects: [] });
  const { defects, action } = await analyse(model, "recoat", bedWith(3));
  expect(defects).toMatchObject([{ kind: "streak", areaMm2: expect.closeTo(300) }]);
  expect(defects[0].confidence).toBeLessThan(0.5);
  expect(action).toBe("alarm");
});

test("seven classes are those of a patches dataset, by the alphabet", async () => {
  const { defects } = await analyse(await darknessModel({ classes: 7, dark: 5 }), "recoat", bedWith(3));
  expect(defects.map(({ kind }) => kind)).toEqual(["streak"]);
});

test("a classifier marks no metal, and so calls no part missing", async () => {
  const part = Uint16Array.from(Array.from({ length: 60 }, (_, row) => [120 + row, 100, 200, 1]).flat());
  const result = await analyse(await darknessModel(), "exposure", bedWith(0), part);
  expect(result).toMatchObject({ judged: true, defects: [], parts: [], action: "continue" });
});

test("a multiscale input holds the squares of 50, 100 and 224 pixels, each filling its channel", () => {
  const ramp = { width: 224, height: 224, data: new Uint8Array(224 * 224).map((_, at) => at % 224) };
  const into = new Float32Array(3 * 224 * 224);
  writePatch(ramp, "multiscale", into);
  const ends = [0, 1, 2].map((channel) =>
    [0, 223].map((column) => Math.round(255 * into[channel * 224 * 224 + column])),
  );
  expect(ends).toEqual([
    [87, 136],
    [62, 161],
    [0, 223],
  ]);
});

test.each([
  [{ shape: ["N", 1, 32, 32] }, /input "patch" must be \[N, 3, S, S\] .* but is \[N, 1, 32, 32\]/],
  [{ shape: [1, 224, 224, 3] }, /but is \[1, 224, 224, 3\]/],
  [{ shape: [8, 3, 32, 32] }, /but is \[8, 3, 32, 32\]/],
  [{ output: "logits" }, /lacks the output "classes", and has "logits"/],
  [{ classes: 1000 }, /must be float32 \[N, 6\] or \[N, 7\], but is \[1, 1000\]/],
])("a classifier with %j is refused in one line", async (fault, message) => {
  const error = await loadSegmenter(await darknessModel(fault)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("a device that is not there is refused, and the CPU does not stand in for it", async () => {
  const model = await darknessModel();
  vi.stubEnv("BEDTWIN_DEVICE", "abacus");
  await expect(loadSegmenter(model)).rejects.toThrow(/no device "abacus"/);
  vi.stubEnv("BEDTWIN_DEVICE", process.platform === "darwin" ? "dml" : "CoreML");
  await expect(loadSegmenter(model)).rejects.toThrow(/Cannot use the device/);
  await expect(openSession(Uint8Array.of(1, 2, 3))).rejects.not.toThrow(/device/);
});
