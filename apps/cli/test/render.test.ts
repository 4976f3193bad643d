import { expect, test } from "vitest";
import { desk } from "./launch.ts";

test("writes a folder that inspect reads as it is", async () => {
  const { write, launch } = desk();
  write("job.yaml", "parts: [{ id: 4, shape: box, sizeMm: [30, 20, 1], at: [90, 60] }]");
  const rendered = await launch("render", "job.yaml", "--layers", "3-4", "--out", "out", "--json").done;
  expect(JSON.parse(rendered.stdout).moments).toHaveLength(4);

  const flags = ["--bed-mm", "250", "--recoat-axis", "x", "--reference", "out/references", "--json"];
  const { frames } = JSON.parse((await launch("inspect", "out/exposure", ...flags).done).stdout);
  expect(frames).toMatchObject(
    [3, 4].map((layer) => ({ layer, judged: true, parts: [{ referenceAreaMm2: expect.closeTo(600) }] })),
  );
  expect(frames[0].parts[0].centroidDistanceMm).toBeLessThan(3);
});

test.each(["0", "9-2", "3,4"])("refuses --layers %s", async (layers) => {
  const { stderr } = await desk().launch("render", "demo", "--layers", layers, "--out", "out").done;
  expect(stderr).toContain("a rising range such as 40-49");
});
