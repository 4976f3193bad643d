// Reads files in a process that is killed if it takes too much memory or time.
import { serveParent } from "@bedtwin/runtime";
import { modelStack, planBuild, readGreyImage, readModel, readScenario } from "@bedtwin/scene";
import { z } from "zod";
import { readTrials } from "../packages/validation/src/pod/read-trials.ts";
import { capProcess } from "../scripts/fuzz/cap.ts";

const READERS = [
  [/\.(stl|obj|3mf|cli)$/, async (path) => modelStack(await readModel(path), { layerUm: 1 })],
  [/\.(yaml|json)$/, async (path) => planBuild(await readScenario(path, z.never()))],
  [/\.png$/, readGreyImage],
  [/\.(csv|xlsx)$/, readTrials],
];

const startTask = capProcess({ megabytes: 800, cpuSeconds: 5 });

serveParent({
  async read(path) {
    gc();
    startTask();
    await READERS.find(([name]) => name.test(path))[1](path);
  },
});
