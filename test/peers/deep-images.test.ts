import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { readGreyImage, readReferenceImage } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { decode } from "../../packages/scene/src/image/decode.ts";
import { scratchFolder } from "../../packages/scene/test/scratch-folder.ts";
import { condaProgram } from "../../scripts/conda.ts";

function written(script) {
  const cwd = scratchFolder();
  execFileSync(condaProgram("python"), ["-c", `import numpy as np\n${script}`], { cwd });
  return (name) => join(cwd, name);
}

test("OpenCV's 16-bit ramp loads exactly, and its 12-bit one is neither black nor clipped", async () => {
  const path = written(`import cv2
for bits in 12, 16:
    for form in "png", "tif":
        cv2.imwrite(f"{bits}.{form}", np.arange(2**bits, dtype=np.uint16).reshape(256, -1))`);
  for (const name of ["12.png", "12.tif", "16.png", "16.tif"]) {
    const length = 2 ** Number.parseInt(name);
    const [{ samples }, { data }] = [await decode(path(name)), await readGreyImage(path(name))];
    expect([samples.length, samples.findIndex((value, at) => value !== at)], name).toEqual([length, -1]);
    const rowOf = (at) => Math.floor((256 * at) / length);
    expect([data.length, data.findIndex((grey, at) => grey !== rowOf(at))], name).toEqual([length, -1]);
  }
});

test("Pillow's indexed PNG of ids 0 to 11 is refused, and never read as its colours", async () => {
  const path = written(`from PIL import Image
image = Image.frombytes("P", (4, 3), bytes(range(12)))
for name, steps in ("colour", (20, 7, 3)), ("grey", (20, 20, 20)):
    image.putpalette([id * step for id in range(12) for step in steps])
    image.save(f"{name}.png")`);
  for (const name of ["colour.png", "grey.png"])
    await expect(readReferenceImage(path(name))).rejects.toThrow(/has a palette|is in colour/);
});
