import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { startPrinter } from "../src/index.ts";
import { simulate } from "./bench-top.ts";
import { connect } from "./client.ts";

let printer;
beforeAll(async () => {
  printer = await startPrinter(await simulate(), { standardModel: false });
});
afterAll(() => printer.close());

it("makes requests past the rate wait, and refuses a flood without holding up another client", async () => {
  const [flooding, other] = [await connect(printer.address), await connect(printer.address)];
  const now = Date.now() + 1000;
  vi.useFakeTimers({ now, toFake: ["Date", "setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const answers = Array.from({ length: 3501 }, () => flooding.read("Job.Name"));
  await expect(answers.pop()).rejects.toThrow("BadServerTooBusy");
  expect(await other.read("Job.Name")).toBe("pair");
  vi.advanceTimersByTime(1000);
  expect(new Set(await Promise.all(answers))).toEqual(new Set(["pair"]));
});

it("refuses a request of too many methods or bytes, and goes on serving", async () => {
  const { session, call, read } = await connect(printer.address);
  const pause = { objectId: "ns=1;s=Operator", methodId: "ns=1;s=Operator.Pause" };
  await expect(session.call(Array(51).fill(pause))).rejects.toThrow("BadTooManyOperations");
  expect(await read("Status.ActionCount")).toBe(0);
  const mask = Buffer.alloc(2 ** 23);
  const report = call("Monitor.Report", "", 1, "recoat", 1, "continue", "", true, [], [], mask, mask);
  await expect(report).rejects.toThrow(/TooLarge/);
  expect(await (await connect(printer.address)).read("Job.Name")).toBe("pair");
});
