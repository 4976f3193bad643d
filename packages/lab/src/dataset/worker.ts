import { type DatasetOrder, type TaskResult, taskWriter } from "@bedtwin/synth-data";
import { serveTasks } from "../jobs/serve.ts";

serveTasks<DatasetOrder, TaskResult>(taskWriter);
