// The worker of the job in `jobs.test.ts`.
import { existsSync, rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { InputError } from "@bedtwin/scene";
import { serveTasks } from "../src/serve-worker.ts";

serveTasks(({ trouble = {}, fuse }) => async (task, out, advance) => {
  await out.write(`roots/${task}.txt`, String(task));
  advance();
  if (trouble[task] === "refuse") throw new InputError("bad-number", `${task} will not do.`);
  if (trouble[task] === "hang") await setTimeout(100_000);
  if (trouble[task] === "die" || (trouble[task] === "die once" && existsSync(fuse))) {
    if (fuse) rmSync(fuse);
    process.kill(process.pid, "SIGKILL");
  }
  await out.write(`squares/${task}.txt`, String(task * task));
  return task * task;
});
