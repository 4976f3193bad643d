import { join } from "node:path";
import { InputError } from "@bedtwin/scene";
import { expect, onTestFinished, test } from "vitest";
import { startChild } from "../src/index.ts";

function echoChild() {
  const child = startChild("echo", join(import.meta.dirname, "echo-child.ts"));
  onTestFinished(child.stop);
  return child;
}

test("typed arrays and the user's errors cross to a child and back", async () => {
  const { call } = echoChild();
  expect(await call.echo(Uint16Array.of(1, 65_535))).toEqual(Uint16Array.of(1, 65_535));
  const error = await call.refuse().catch((thrown) => thrown);
  expect([error instanceof InputError, error.code, error.message]).toEqual([true, "no-thanks", "Not that."]);
});

test("a child's death fails the call that is still being sent, and every later one", async () => {
  const { call, stop } = echoChild();
  const died = { code: "echo-died", message: expect.stringContaining("SIGKILL") };
  await expect(Promise.all([call.echo(new Uint8Array(20e6)), stop()])).rejects.toMatchObject(died);
  await expect(call.echo(1)).rejects.toMatchObject(died);
});
