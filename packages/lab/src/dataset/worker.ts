import { type DatasetOrder, type TaskResult, writeTask } from "@bedtwin/synth-data";
import { serveTasks } from "../jobs/serve.ts";

serveTasks<DatasetOrder, TaskResult>(
  (order) => (task, out, advance) => writeTask(order, task, out, () => advance()),
);
