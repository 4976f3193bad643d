import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { TrustList } from "@bedtwin/protocol";
import { startPrinter, Users } from "@bedtwin/sim-printer";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "../../packages/scene/test/scratch-folder.ts";
import { simulate } from "../../packages/sim-printer/test/bench-top.ts";
import { condaProgram } from "../../scripts/conda.ts";

const PASSWORD = "pässword one";

it("is browsed, judged and acknowledged by asyncua, over encryption and once its certificate is trusted", async () => {
  const store = scratchFolder();
  await new Users(store).set("ann", "operator", PASSWORD);
  await new Users(store).set("oscar", "observer", PASSWORD);
  await using printer = await startPrinter(await simulate(), { store, secure: true });
  const script = fileURLToPath(new URL("generic_client.py", import.meta.url));
  const python = spawn(condaProgram("python"), [script, printer.address, store], {
    env: { ...process.env, PASSWORD },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void python.kill());
  const lines = createInterface(python.stdout)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);

  expect(await next()).toBe("no channel");
  const list = new TrustList(store);
  const [{ kind, certificate }] = await list.list();
  await list.trust(kind, certificate);
  python.stdin.end("\n");
  expect([await next(), await next()]).toEqual(["BadUserAccessDenied", "BadUserAccessDenied"]);
  expect(await next()).toEqual({
    type: "AdditiveManufacturingType",
    technology: "PBF",
    state: "Interrupted",
    currentLayer: [1, 1],
    torqueUnit: "N·m",
    pastStates: ["building", "paused"],
    pastEvents: ["Paused", "Finding", "Paused"],
    frameBytes: 200 * 160,
    alarm: ["Paused", "Look at part 1.", true],
  });
});
