import { execFileSync } from "node:child_process";
import { loadSegmenter } from "@bedtwin/monitor";
import { paintSpans } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { expect, test } from "vitest";
import { condaProgram } from "../../scripts/conda.ts";

const [width, height] = [410, 230];
const random = new Random(1, "thresholds");
/** Bright bars under a light that falls off to one side. */
const data = new Uint8Array(width * height).map(
  (_, at) =>
    60 + (at % width) / 6 + ((at % width) % 90 < 12 && at > 40 * width ? 45 : 0) + 6 * random.normal(),
);

test.each([
  ["otsu", "cv2.threshold(frame, 0, 1, cv2.THRESH_OTSU)[1]"],
  ["adaptive", "cv2.adaptiveThreshold(frame, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 301, -20)"],
])("%s marks the very pixels that OpenCV does", async (name, call) => {
  const script = `import sys, cv2, numpy
frame = numpy.frombuffer(sys.stdin.buffer.read(), numpy.uint8).reshape(${height}, ${width})
sys.stdout.buffer.write(${call}.tobytes())`;
  const expected = execFileSync(condaProgram("python"), ["-c", script], { input: data });
  const { metal } = await (await loadSegmenter(name)).segment({ width, height, data }, "exposure");
  expect(new Set(expected).size).toBe(2);
  expect(expected.equals(paintSpans(metal, new Uint8Array(data.length), width, 1))).toBe(true);
});
