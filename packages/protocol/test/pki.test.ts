import { X509Certificate } from "node:crypto";
import { readFile, stat, writeFile } from "node:fs/promises";
import { expect, it, vi } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import {
  trustListManager,
  isLoopback,
  ownIdentity,
  pkiPath,
  skipRsaSelfTest,
  TrustList,
} from "../src/index.ts";

skipRsaSelfTest();
const certificateOf = async (...args) => new X509Certificate((await ownIdentity(...args)).getCertificate());

it("tells loopback from the rest without looking a name up", () => {
  const near = ["127.0.0.1", "127.8.9.1", "LocalHost", "::1", "[::1]", "0:0:0:0:0:0:0:1"];
  const far = ["0.0.0.0", "::", "", "192.0.2.1", "127.0.0.1.example.com", "localhost.example.com"];
  expect([...near, ...far].filter(isLoopback)).toEqual(near);
});

it("keeps one certificate until it is asked to vouch for another host", async () => {
  const store = scratchFolder();
  const notes = [];
  const on = (...hosts) => certificateOf("printer", { store, hosts, onNote: (note) => notes.push(note) });
  const first = await on("m290.example", "192.0.2.7", "2001:db8::7");
  expect((await on("192.0.2.7", "2001:db8::7")).fingerprint).toBe(first.fingerprint);
  expect(notes).toEqual([]);

  const second = await on("cell.example");
  expect(second.subjectAltName).toMatch(/DNS:cell\.example, DNS:m290\.example, IP Address:192\.0\.2\.7/);
  expect(notes).toEqual([expect.stringContaining("did not name cell.example")]);
  expect(await readFile(pkiPath(store, "own/printer.der"))).toEqual(second.raw);
  if (process.platform !== "win32")
    expect((await stat(pkiPath(store, "own/printer.key.pem"))).mode & 0o777).toBe(0o600);

  await writeFile(pkiPath(store, "own/printer.key.pem"), second.toString());
  await expect(on()).rejects.toThrow(/printer\.key\.pem is not a certificate and its key/);
});

it("admits a certificate only as what it was trusted for, and only while it is valid", async () => {
  const store = scratchFolder();
  const list = new TrustList(store);
  const certificate = await certificateOf("monitor");
  const status = async (kind, bytes = certificate.raw) =>
    (await (await trustListManager({ store, kind })).checkCertificate(bytes)).name;

  expect(await status("client")).toBe("BadCertificateUntrusted");
  expect(await list.list()).toMatchObject([{ kind: "client", isTrusted: false }]);
  await list.trust("client", certificate);
  expect([await status("client"), await status("user")]).toEqual(["Good", "BadCertificateUntrusted"]);
  expect(await status("client", Buffer.from("no certificate"))).toBe("BadCertificateInvalid");

  const later = vi.spyOn(Date, "now").mockReturnValue(Date.parse(certificate.validTo) + 1000);
  expect(await status("client")).toBe("BadCertificateTimeInvalid");
  later.mockRestore();
  await list.reject("client", certificate);
  expect(await status("client")).toBe("BadCertificateUntrusted");
});

it("keeps no more than a hundred strangers", async () => {
  const list = new TrustList(scratchFolder());
  const bytes = Buffer.from((await certificateOf("monitor")).raw);
  for (let stranger = 0; stranger < 103; stranger++) {
    bytes[bytes.length - 1] = stranger;
    await list.meet("client", new X509Certificate(bytes));
  }
  expect(await list.list()).toHaveLength(100);
});
