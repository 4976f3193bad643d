import { join } from "node:path";
import { watchSource } from "@bedtwin/monitor";
import { TrustList } from "@bedtwin/protocol";
import { startPrinter, steadyPace, Users } from "@bedtwin/sim-printer";
import { expect, onTestFinished, test, vi } from "vitest";

import { simulate } from "../../../packages/sim-printer/test/bench-top.ts";
import { viewedStore } from "../test/fixture.ts";
import { open, stateOf, WITHOUT_3D } from "./page.ts";
import { startRelay } from "./relay.ts";

const PASSWORD = "tin whistle at dawn";

test("a secured printer takes the page's orders under an operator's login, each once", async () => {
  const { folder, store, viewer } = await viewedStore();
  const machine = join(folder, "machine");
  await new Users(machine).set("ada", "operator", PASSWORD);
  await new Users(machine).set("guest", "observer", PASSWORD);
  const options = {
    store: machine,
    secure: true,
    standardModel: false,
    waitForMonitor: true,
    pace: steadyPace(0.05),
  };
  const printer = await startPrinter(await simulate(), options);
  onTestFinished(() => (vi.unstubAllEnvs(), printer.close()));
  vi.stubEnv("BEDTWIN_USER", "ada").stubEnv("BEDTWIN_PASSWORD", PASSWORD);
  const watch = () => watchSource(printer.address, { store: folder, once: true });
  for (const side of [folder, machine]) {
    await expect(watch()).rejects.toMatchObject({ code: expect.stringMatching(/untrusted/) });
    const list = new TrustList(side);
    for (const { kind, certificate } of await list.list()) await list.trust(kind, certificate);
  }
  const watching = watch();

  const page = await open((await startRelay(viewer.url, 1)).url, WITHOUT_3D);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await page.waitForURL(/#\/builds\/1$/);
  vi.stubEnv("BEDTWIN_USER", "guest");
  await press("Pause");
  await page.getByText("Only an operator may do that.").waitFor();
  vi.stubEnv("BEDTWIN_USER", "ada");
  await press("Pause");
  await expect.poll(() => stateOf(page)).toBe("Paused");
  expect(await page.getByText("The command failed").count()).toBe(0);
  for (const part of [1, 2]) {
    await press(`Exclude part ${part}`);
    await press("Exclude part");
    await expect.poll(() => store.build(1).printer.excluded).toContain(part);
  }
  await press("Resume");
  await expect.poll(() => stateOf(page)).toBe("Building");
  await page.getByRole("alert").filter({ hasText: "Every part is excluded" }).getByRole("button").click();
  await watching;
  const actions = printer.controller.log.map(({ order }) => order.action);
  expect(actions).toEqual(["pause", "exclude-part", "exclude-part", "resume", "abort"]);
});
