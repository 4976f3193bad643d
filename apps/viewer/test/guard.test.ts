import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { get } from "node:https";
import { hostname } from "node:os";
import { Store } from "@bedtwin/monitor";
import { storedPem, pkiPath } from "@bedtwin/protocol";
import { expect, onTestFinished, test } from "vitest";
import { viewerAccessOf } from "../src/server/access-control.ts";
import { startViewer } from "../src/server/index.ts";
import { transportOf } from "../src/server/tls.ts";
import { temporaryFolder } from "./fixture.ts";

async function served(options = {}) {
  const viewer = await startViewer({ store: temporaryFolder(), port: 0, ...options });
  onTestFinished(() => viewer.close());
  const url = new URL(viewer.url);
  const ask = async (path, headers = {}, method = "GET") => {
    const asked = request({ host: "127.0.0.1", port: url.port, path, headers, method, agent: false });
    const [response] = await once(asked.end(), "response");
    return response.resume();
  };
  return { url, ask, status: async (...args) => (await ask(...args)).statusCode };
}

test("on loopback, only the viewer's own page is answered", async () => {
  const { url, status } = await served();
  expect([url.hostname, url.search]).toEqual(["127.0.0.1", ""]);
  const cases = [
    [200, "/api/builds", { host: "localhost:9000", origin: "http://localhost:9000" }],
    [200, "/api/builds", { host: "[::1]:9000" }],
    [403, "/api/builds", { host: "viewer.example" }],
    [403, "/", { host: "localhost.example" }],
    [403, "/api/builds", { host: "127.0.0.1.example" }],
    [403, "/api/builds", { origin: "http://127.0.0.1:1" }],
    [403, "/api/twin/start", { origin: "null" }, "POST"],
    [403, "/api/builds", { "sec-fetch-site": "cross-site" }],
    [403, "/api/builds", { "sec-fetch-site": "same-site" }],
    [200, "/", { "sec-fetch-site": "cross-site" }],
  ];
  for (const [expected, ...asked] of cases)
    expect([asked, await status(...asked)]).toEqual([asked, expected]);
});

test.each([{ host: "0.0.0.0" }, { host: "::" }, { host: "192.0.2.7" }, { publicName: "twin.example" }])(
  "%o brings a new token",
  (options) => {
    const [first, second] = [viewerAccessOf(options), viewerAccessOf(options)];
    expect(first.token).toMatch(/^[\w-]{24}$/);
    expect(first.token).not.toBe(second.token);
    expect([hostname().toLowerCase(), "192.0.2.7", "other.example"].map(first.isOwnName)).toEqual([
      true,
      true,
      false,
    ]);
  },
);

test("with a token, nothing is served without it, and a link swaps it for a cookie", async () => {
  const { url, ask, status } = await served({ publicName: "twin.example" });
  const token = url.searchParams.get("token");
  expect(url.hostname).toBe("twin.example");
  for (const path of [
    "/",
    "/index.html",
    "/api/builds",
    "/?token=",
    `/?token=${token}x`,
    `/api/builds?token=${token}`,
  ])
    expect([path, await status(path)]).toEqual([path, 401]);
  expect(await status("/api/twin/files?name=a.stl", {}, "POST")).toBe(401);
  expect(await status("/api/builds", { authorization: `Bearer ${token}` })).toBe(200);

  const { headers } = await ask(`/?token=${token}`);
  expect(headers).toMatchObject({ location: "./", "set-cookie": [expect.stringContaining("HttpOnly")] });
  const [cookie] = headers["set-cookie"][0].split(";");
  expect(await status("/api/builds", { cookie, host: "twin.example", origin: "https://twin.example" })).toBe(
    200,
  );
  expect(await status("/api/builds", { cookie, host: "other.example" })).toBe(403);
  expect(await status("/api/builds", { cookie, origin: "http://other.example" })).toBe(403);
});

test.each([
  ["twin.example", {}, true],
  ["twin.example", { "x-forwarded-proto": "http" }, false],
  ["localhost", {}, false],
  ["localhost", { "x-forwarded-proto": "https" }, true],
  ["localhost", { forwarded: "for=192.0.2.7;proto=https" }, true],
])(
  "as %s, behind a proxy that says %j, the cookie's being Secure is %s",
  async (publicName, said, isSecure) => {
    const { url, ask } = await served({ publicName });
    const { headers } = await ask(`/${url.search}`, said);
    expect(headers["set-cookie"][0].includes("Secure")).toBe(isSecure);
  },
);

test("off loopback it is encrypted, with one certificate from start to start", async () => {
  const store = temporaryFolder();
  const transport = (host) => transportOf(viewerAccessOf({ host }), store);
  const [first, second] = [await transport("0.0.0.0"), await transport("0.0.0.0")];
  expect(first).toMatchObject({ scheme: "https", fingerprint: second.fingerprint });
  expect((await transport("192.0.2.7")).scheme).toBe("https");
  expect((await transport("127.0.0.1")).scheme).toBe("http");
});

test("a user's certificate is served, with a cookie that is never sent in the clear", async () => {
  const folder = temporaryFolder();
  const ca = await storedPem("viewer", folder, { hosts: ["localhost"] });
  const certificate = pkiPath(folder, "own/viewer.key.pem");
  const { url, status } = await served({ certificate, publicName: "localhost" });
  const [{ headers }] = await once(get(url, { ca, family: 4, agent: false }), "response");
  expect([url.protocol, headers["set-cookie"][0]]).toEqual(["https:", expect.stringContaining("Secure")]);
  await expect(status("/")).rejects.toThrow("socket hang up");

  for (const text of ["", readFileSync(pkiPath(folder, "own/viewer.der")), ca.split(/(?=-----BEGIN)/)[0]]) {
    writeFileSync(certificate, text);
    await expect(served({ certificate })).rejects.toThrow("both the certificate and its key");
  }
});

test("trainees on a network reach none of the store's builds", async () => {
  const store = temporaryFolder();
  const shop = new Store(store);
  onTestFinished(() => shop.close());
  shop.beginBuild({ build: "run", name: "impeller", parts: [] }, "opc.tcp://127.0.0.1:0");
  const statuses = async (options) => {
    const { url, status } = await served({ store, isForTrainees: true, ...options });
    const headers = { authorization: `Bearer ${url.searchParams.get("token")}` };
    return [await status("/api/drills/results", headers), await status("/api/builds/1/controls", headers)];
  };
  expect(await statuses({ publicName: "twin.example" })).toEqual([200, 404]);
  expect(await statuses({})).toEqual([200, 200]);
});

test("a token that could be guessed is refused, without being repeated", () => {
  expect(() => viewerAccessOf({ token: "secret" })).toThrow(/^The viewer's token needs 16 (?!.*secret)/);
});

test("a body past its limit is refused before it is read", async () => {
  const { status } = await served();
  expect(await status("/api/twin/files?name=a.stl", { "content-length": 200_000_001 }, "POST")).toBe(413);
  expect(await status("/api/twin/preview", { "content-length": 2_000_001 }, "POST")).toBe(413);
});

test("a body of unstated length is read up to the same limit", async () => {
  const { url } = await served();
  const send = (text) =>
    fetch(`${url}api/builds/1/orders`, { method: "POST", body: new Blob([text]).stream(), duplex: "half" });
  expect((await send('{"action":"pause"}')).status).toBe(404);
  expect((await send(" ".repeat(2_000_001))).status).toBe(413);
});
