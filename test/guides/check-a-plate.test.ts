import { expect, test } from "vitest";
import { follow } from "./follow.ts";

test("check a plate before you build it", async () => {
  const guide = follow("check-a-plate.md");
  await guide.run("bedtwin predict");
  expect(guide.read("distorted/part-2.vtu")).toContain('Name="displacement"');
  await guide.run("bedtwin predict");
  await guide.run("bedtwin fit-strain");

  guide.write("plate.yaml", guide.read("plate.yaml").replace("IN625", "my-alloy.yaml"));
  expect(await guide.aside("bedtwin predict plate.yaml --voxel-mm 2")).toContain("my-alloy,");
});
