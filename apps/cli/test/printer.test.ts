import { X509Certificate } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ownIdentity, TrustList } from "@bedtwin/protocol";
import { encodeGrey, encodeIdPng } from "@bedtwin/scene";
import { Users } from "@bedtwin/sim-printer";
import { expect, it } from "vitest";
import { connect } from "../../../packages/sim-printer/test/client.ts";
import { desk, until } from "./launch.ts";

it("replays a folder's files byte for byte, with their references", async () => {
  const { folder, write, launch } = desk();
  mkdirSync(join(folder, "old/references"), { recursive: true });
  const names = ["layer_9_recoat.jpg", "layer_9_exposure.jpg", "layer_10_recoat.jpg"];
  for (const [at, name] of names.entries())
    write(
      `old/${name}`,
      await encodeGrey({ width: 40, height: 40, data: new Uint8Array(1600).fill(99 + at) }, "jpeg"),
    );
  for (const layer of [9, 10])
    write(`old/references/${layer}.png`, await encodeIdPng(Uint16Array.of(5, 3, layer, 7), 40, 40));
  const printer = launch(
    "printer",
    "--replay",
    "old",
    "--bed-mm",
    "250",
    "--recoat-axis",
    "x",
    "--port",
    "0",
    "--speed",
    "max",
    "--wait",
    "--json",
  );
  await until(() => printer.output.stdout.endsWith("\n"));

  const { call, read, close } = await connect(JSON.parse(printer.output.stdout).address);
  expect([await read("Job.FirstLayer"), await read("Job.LayerCount"), await read("Job.PartNames")]).toEqual([
    9,
    10,
    ["Part 7"],
  ]);
  await call("Monitor.Join", true);
  for (const [after, name] of names.entries()) {
    const { Layer, Phase, Format, Pixels, Reference } = await call("Monitor.NextFrame", after, 10_000, 0);
    expect([`layer_${Layer}_${Phase}.jpg`, Format, Reference[4]]).toEqual([name, "jpeg", Layer]);
    expect(Pixels).toEqual(readFileSync(join(folder, "old", name)));
  }
  await close();
  expect(await printer.done).toMatchObject({
    code: 0,
    stderr: "Completed at layer 10.\n",
  });
});

it("trusts a rejected certificate with one command, and only one that is named in earnest", async () => {
  const { folder, launch } = desk();
  const list = new TrustList(join(folder, "bedtwin-data"));
  const certificate = new X509Certificate((await ownIdentity("monitor")).getCertificate());
  const { thumbprint } = await list.meet("user", certificate);
  expect(await launch("trust", thumbprint.slice(0, 4)).done).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("at least 16"),
  });
  expect((await launch("trust", certificate.fingerprint, "--role", "operator").done).stdout).toContain(
    "trusted as an operator",
  );
  expect(await list.list()).toMatchObject([{ kind: "user", isTrusted: true, role: "operator" }]);
});

it("takes a user's password from standard input, and repeats it nowhere", async () => {
  const { folder, launch } = desk();
  const { child, done } = launch("user", "ann", "--role", "operator", "--json");
  child.stdin.end("correct horse\r\n");
  expect(await done).toEqual({
    code: 0,
    stdout: '{"users":[{"name":"ann","role":"operator"}]}\n',
    stderr: "",
  });
  expect(await new Users(join(folder, "bedtwin-data")).logIn("ann", "correct horse")).toMatchObject({
    role: "operator",
  });
});
