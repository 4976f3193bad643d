import { expect, test } from "vitest";
import { monitorName } from "../src/monitors/choice.ts";

test.each([
  ["python monitor.py --keyframes 3 {address}", "python monitor.py --keyframes 3 {address}"],
  ["HF_TOKEN=s3cret python monitor.py", "HF_TOKEN=… python monitor.py"],
  ["./judge --api-key 's3 cret' --password=s3cret -v", "./judge --api-key … --password=… -v"],
  ["./judge https://ada:s3cret@models.example/?key=s3cret", "./judge https://…@models.example/?key=…"],
])("a report names the command %s without its secrets", (monitor, name) => {
  expect(monitorName({ monitor })).toBe(name);
});
