import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { desk } from "./launch.ts";

async function slice(name, content, ...flags) {
  const { write, launch, folder } = desk();
  write(name, content);
  return { folder, ...(await launch("slice", name, ...flags).done) };
}

const tetrahedron = "v 0 0 -10\nv 10 0 -10\nv 0 10 -10\nv 0 0 0\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

test("gives sections at negative heights", async () => {
  const { boundsMm, sections } = JSON.parse(
    (await slice("part.obj", tetrahedron, "--z", "-4,-8", "--json")).stdout,
  );
  expect(boundsMm).toEqual([
    [0, 0, -10],
    [10, 10, 0],
  ]);
  expect(sections).toMatchObject([
    { zMm: -4, areaMm2: expect.closeTo(8) },
    { zMm: -8, areaMm2: expect.closeTo(32) },
  ]);
});

test("writes every layer of a scenario", async () => {
  const scenario = "parts: [{ shape: box, sizeMm: [10, 20, 1], at: [50, 50] }]";
  const { stdout, folder } = await slice("plate.yaml", scenario, "--layer-um", "500", "--out", "out");
  expect(stdout).toMatch(/x 45 to 55, y 40 to 60, z 0 to 1 mm[^]*1 +0.5 +200\n +2 +1 +200\n/);
  expect(readdirSync(join(folder, "out")).sort()).toEqual(["layer-00001.png", "layer-00002.png"]);
});

test("ends in one line and status 2 on a broken file", async () => {
  const { code, stderr } = await slice("page.stl", "<html></html>");
  expect(code).toBe(2);
  expect(stderr).toMatch(/^bedtwin: Cannot read .*page.stl: it is a web page.*\n$/);
});
