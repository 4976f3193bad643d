import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loginFromEnvironment, watchSource } from "@bedtwin/monitor";
import { TrustList } from "@bedtwin/protocol";
import { startPrinter, Users } from "@bedtwin/sim-printer";
import { expect, it, onTestFinished, vi } from "vitest";
import { checkLogin } from "../../monitor/src/sources/opcua/address.ts";
import { frameFolder, until } from "../../monitor/test/frame-folder.ts";
import { simulate } from "../../sim-printer/test/bench-top.ts";
import { blind, QUIET } from "./faulty-build.ts";
import { relayTo } from "./relay.ts";

const PASSWORD = "tin whistle at dawn";

async function trustAll(store) {
  const list = new TrustList(store);
  for (const { kind, certificate } of await list.list()) await list.trust(kind, certificate);
}

it("meets each refusal of a secured printer behind a forwarded port in turn, and leaks no password", async () => {
  const { root, store, notes } = frameFolder();
  const machine = join(root, "machine");
  await new Users(machine).set("ada", "operator", PASSWORD);
  await new Users(machine).set("guest", "observer", PASSWORD);
  const options = { store: machine, secure: true, standardModel: false, layers: 2 };
  const printer = await startPrinter(
    await simulate({ link: [{ kind: "dropped-connection", layer: 2 }] }),
    options,
  );
  onTestFinished(() => (vi.unstubAllEnvs(), printer.close()));
  const relay = await relayTo(printer);
  const watch = (login) =>
    watchSource(relay.address, {
      store: store.folder,
      model: blind,
      policy: QUIET,
      once: true,
      login,
      onNote: (note) => notes.push(note),
    }).catch(({ code, message }) => (notes.push(message), code));
  const ada = { user: "ada", password: PASSWORD };

  expect(await watch()).toBe("login-refused");
  expect(await watch(ada)).toBe("server-untrusted");
  expect(notes.at(-1)).toContain(`bedtwin trust ${printer.thumbprint} --store`);
  expect(await new TrustList(machine).list()).toEqual([]);
  await trustAll(store.folder);
  expect(await watch(ada)).toBe("monitor-untrusted");
  await trustAll(machine);
  expect(await watch({ ...ada, password: `${PASSWORD}!` })).toBe("login-refused");
  expect(await watch({ ...ada, user: "guest" })).toBe("not-allowed");

  vi.stubEnv("BEDTWIN_USER", "ada").stubEnv("BEDTWIN_PASSWORD", PASSWORD);
  expect(await watch()).toMatchObject([{ outcome: "completed", missed: [] }]);
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const written = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
  expect(Buffer.concat([...written, ...relay.sent, Buffer.from(notes.join())]).includes(PASSWORD)).toBe(
    false,
  );
  expect(Buffer.concat(relay.sent).includes("Monitor.NextFrame")).toBe(false);
});

it("sends no login to a printer that comes back with another certificate, until that is trusted", async () => {
  const { root, store, notes } = frameFolder();
  const [first, second] = await Promise.all(
    ["first", "second"].map(async (name) => {
      await new Users(join(root, name)).set("ada", "operator", PASSWORD);
      const options = { store: join(root, name), secure: true, standardModel: false, layers: 1 };
      const printer = await startPrinter(await simulate(), options);
      onTestFinished(printer.close);
      return printer;
    }),
  );
  const relay = await relayTo(first);
  const stop = new AbortController();
  const watch = () =>
    watchSource(relay.address, {
      store: store.folder,
      model: blind,
      login: { user: "ada", password: PASSWORD },
      signal: stop.signal,
      onNote: (note) => notes.push(note),
    });
  for (const folder of [store.folder, join(root, "first")]) await watch().catch(() => trustAll(folder));
  const watching = watch();
  await first.finished;
  relay.printer = second;

  await until(() => notes.at(-1).includes(second.thumbprint));
  expect(await new TrustList(join(root, "second")).list()).toEqual([]);
  await trustAll(store.folder);
  await until(() => notes.at(-1).includes("does not trust this monitor"));
  await trustAll(join(root, "second"));
  await until(() => store.build(2)?.outcome);
  stop.abort();
  expect(await watching).toHaveLength(2);
});

it("hangs up on a printer whose certificate is revoked, and says how to trust it again", async () => {
  const { root, store, notes } = frameFolder();
  const machine = join(root, "machine");
  await new Users(machine).set("ada", "operator", PASSWORD);
  const options = { store: machine, secure: true, standardModel: false, speed: 0.001, silenceMs: 600_000 };
  const printer = await startPrinter(await simulate(), options);
  onTestFinished(printer.close);
  const stop = new AbortController();
  const watch = () =>
    watchSource(printer.address, {
      store: store.folder,
      model: blind,
      login: { user: "ada", password: PASSWORD },
      signal: stop.signal,
      onNote: (note) => notes.push(note),
    });
  for (const folder of [store.folder, machine]) await watch().catch(() => trustAll(folder));
  const watching = watch();
  await until(() => store.builds().length > 0);

  const list = new TrustList(store.folder);
  await list.reject("server", (await list.list())[0].certificate);
  await until(() => notes.at(-1)?.includes(`bedtwin trust ${printer.thumbprint}`));
  stop.abort();
  expect(await watching).toMatchObject([{ buildId: 1, missed: [] }]);
});

it("wants a login off this computer, and takes one from the environment alone", async () => {
  for (const host of ["localhost", "127.0.0.2", "[::1]"]) checkLogin(`opc.tcp://${host}:4840`, undefined);
  for (const host of ["192.0.2.1", "localhost.example", "0.0.0.0"])
    expect(() => checkLogin(`opc.tcp://${host}:4840`, undefined)).toThrow("needs encryption and a login");
  expect(() => loginFromEnvironment({ BEDTWIN_PASSWORD: PASSWORD })).toThrow("BEDTWIN_USER is not");
  for (const scheme of ["opc.tcp://", ""])
    await expect(watchSource(`${scheme}ada:secret@127.0.0.1:0`)).rejects.toThrow(
      /^An address must not hold a login/,
    );
});
