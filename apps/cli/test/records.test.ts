import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { readModelFile } from "@bedtwin/monitor";
import { expect, it } from "vitest";
import { pngOf } from "../../../packages/monitor/test/frame-folder.ts";
import { desk, until } from "./launch.ts";

it("watches a growing folder, and its build can be found and judged again", async () => {
  const { folder, write, launch, store } = desk();
  const json = async (...args) => JSON.parse((await launch(...args, "--json").done).stdout);
  mkdirSync(join(folder, "nozzle"));
  write("shop.yaml", 'pattern: "L{layer}"\nphase: recoat\nbedMm: 80\nrecoatAxis: x\npolicy: three-patches');
  const monitor = launch("monitor", "nozzle", "--config", "shop.yaml", "--policy", "default", "--json");
  await until(() => monitor.output.stderr.includes("holds no frames yet"));
  for (const layer of [1, 2]) write(`nozzle/L${layer}.png`, await pngOf(layer, []));
  await until(() => store().build(1)?.lastLayer === 2);
  monitor.ctrlC();
  const { code, stdout } = await monitor.done;
  expect([code, JSON.parse(stdout).builds]).toMatchObject([
    0,
    [{ buildId: 1, name: "nozzle", lastLayer: 2 }],
  ]);

  expect(await json("reanalyse", "nozzle", "--policy", "three-patches")).toMatchObject({
    buildId: 2,
    frames: 2,
  });
  const sha256 = createHash("sha256")
    .update(await readModelFile("bedtwin"))
    .digest("hex");
  const [listed, one] = await Promise.all([
    json("builds", "--job", "NOZ", "--since", "1d"),
    json("builds", "1"),
  ]);
  expect(listed.builds).toMatchObject([
    { originalId: 1, policy: { name: "three-patches" } },
    { originalId: null, policy: { name: "default" }, model: { name: "bedtwin", sha256 } },
  ]);
  expect(one.results).toMatchObject([1, 2].map((layer) => ({ layer, phase: "recoat" })));
});

it("makes no store just to say that it is empty", async () => {
  const { code, stderr } = await desk().launch("builds", "--store", "elsewhere").done;
  expect([code, stderr]).toEqual([2, expect.stringContaining("There is no store in elsewhere")]);
});
