import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { connect as dial, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { METHODS, ownIdentity, TrustList } from "@bedtwin/protocol";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { opcua } from "../../../scripts/opcua/visit.ts";
import { startPrinter, Users } from "../src/index.ts";
import { listenAddressOf } from "../src/opcua/listen-address.ts";
import { simulate } from "./bench-top.ts";
import { connect } from "./client.ts";

const ENCRYPTED = { securityMode: "SignAndEncrypt", securityPolicy: "Aes256_Sha256_RsaPss" };
const PASSWORDS = { ann: "correct horse", oscar: "battery staple" };
const login = (userName, password = PASSWORDS[userName]) => ({
  type: opcua.UserTokenType.UserName,
  userName,
  password,
});
const store = mkdtempSync(join(tmpdir(), "bedtwin-secure-"));
const list = new TrustList(store);
const notes = [];
const forwarder = createServer((outside) => {
  const inside = dial(printer.port, "127.0.0.1");
  for (const socket of [inside, outside]) socket.on("error", () => {});
  outside.pipe(inside).pipe(outside);
});
let printer;
let application;

// Every test goes through a forwarded port, with a client that insists on finding its address among the endpoints.
beforeAll(async () => {
  await once(forwarder.listen(0, "127.0.0.1"), "listening");
  await new Users(store).set("ann", "operator", PASSWORDS.ann);
  await new Users(store).set("oscar", "observer", PASSWORDS.oscar);
  application = new X509Certificate((await ownIdentity("monitor")).getCertificate());
  await list.trust("client", application);
  const publicAddress = `localhost:${forwarder.address().port}`;
  printer = await startPrinter(await simulate(), {
    store,
    secure: true,
    publicAddress,
    onNote: (note) => notes.push(note),
  });
});
afterAll(async () => {
  await printer.close();
  forwarder.close();
  rmSync(store, { recursive: true });
});

const enter = (user, options) =>
  connect(printer.address, { ...ENCRYPTED, endpointMustExist: true, ...options }, user);

it("is secure wherever another computer could reach it", () => {
  const isSecure = (options) => listenAddressOf(options).isSecure;
  const near = [
    {},
    { host: "LOCALHOST" },
    { host: "::1" },
    { host: "127.0.0.2" },
    { publicAddress: "localhost:14840" },
  ];
  const far = [
    { host: "0.0.0.0" },
    { host: "::" },
    { host: "192.0.2.7" },
    { host: "m290.example" },
    { publicAddress: "cell.example:1" },
    { publicAddress: "cell.example" },
  ];
  expect([...near, ...far].filter(isSecure)).toEqual(far);
  for (const host of ["", "0", "a:4840", "opc.tcp://a", "a b"])
    expect(() => listenAddressOf({ host }), host).toThrow("Cannot listen");
  for (const publicAddress of ["", "a:port", "ann:pw@a"])
    expect(() => listenAddressOf({ publicAddress })).toThrow("HOST:PORT");
});

it("will not be secure without a store", async () => {
  await expect(startPrinter(await simulate(), { secure: true })).rejects.toThrow("needs a `store`");
});

it("offers only encryption with a login, under names that its certificate has", async () => {
  const client = opcua.OPCUAClient.create({
    applicationUri: "urn:bedtwin:monitor",
    certificateKeyPairProvider: await ownIdentity("monitor"),
  });
  onTestFinished(() => client.disconnect());
  await client.connect(printer.address);
  const endpoints = await client.getEndpoints({ endpointUrl: "opc.tcp://any" });
  expect(new Set(endpoints.map(({ endpointUrl }) => endpointUrl))).toEqual(
    new Set([
      printer.address,
      ...["127.0.0.1", "localhost"].map((host) => `opc.tcp://${host}:${printer.port}`),
    ]),
  );
  for (const { securityMode, userIdentityTokens, serverCertificate } of endpoints) {
    expect(securityMode).toBe(opcua.MessageSecurityMode.SignAndEncrypt);
    expect(userIdentityTokens.map(({ tokenType }) => tokenType)).not.toContain(opcua.UserTokenType.Anonymous);
    expect(new X509Certificate(serverCertificate).subjectAltName).toMatch(
      /DNS:localhost.*IP Address:127\.0\.0\.1/,
    );
  }
});

describe("refuses", () => {
  /** node-opcua's client would see for itself that it is not welcome. This one asks all the same. */
  async function insisting(options, change) {
    const { prototype } = (await import("node-opcua-client/dist/private/opcua_client_impl.js"))
      .OPCUAClientImpl;
    const create = prototype.createSession;
    onTestFinished(() => void (prototype.createSession = create));
    prototype.createSession = function (...args) {
      for (const endpoint of this._serverEndpoints) change(endpoint);
      return create.apply(this, args);
    };
    return enter(undefined, options);
  }
  const anonymous = (endpoint) =>
    endpoint.userIdentityTokens.push({ policyId: "anonymous", tokenType: opcua.UserTokenType.Anonymous });

  it("a session without encryption", async () => {
    const open = (endpoint) =>
      anonymous(
        Object.assign(endpoint, {
          securityMode: opcua.MessageSecurityMode.None,
          securityPolicyUri: opcua.SecurityPolicy.None,
        }),
      );
    await expect(insisting({ securityMode: "None", securityPolicy: "None" }, open)).rejects.toThrow(
      "BadSecurityModeRejected",
    );
  });

  it("a session without a login", async () => {
    await expect(insisting({}, anonymous)).rejects.toThrow("BadIdentityTokenInvalid");
  });

  it("a wrong password and an unknown or removed user, and tells no secret", async () => {
    await new Users(store).set("gone", "operator", "long enough");
    await new Users(store).remove("gone");
    for (const user of [
      login("ann", PASSWORDS.oscar),
      login(PASSWORDS.ann, "x"),
      login("gone", "long enough"),
    ])
      await expect(enter(user)).rejects.toThrow("BadUserAccessDenied");
    const files = readdirSync(store, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const written = [
      ...notes,
      ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")),
    ];
    expect(notes).toContain("A login was refused for its name or password.");
    expect(written.join()).not.toMatch(/correct horse|battery staple/);
  });

  it("an application until it is trusted, and again once it is not", async () => {
    const provider = await ownIdentity("monitor", { hosts: ["stranger.example"] });
    const stranger = () => enter(login("ann"), { certificateKeyPairProvider: provider });
    await expect(stranger()).rejects.toThrow("BadSecurityChecksFailed");
    const { certificate, thumbprint } = (await list.list()).find(({ isTrusted }) => !isTrusted);
    expect(notes.at(-1)).toContain(`bedtwin trust ${thumbprint} --store `);
    await list.trust("client", certificate);
    expect(await (await stranger()).read("Job.Name")).toBe("pair");
    await list.reject("client", certificate);
    await expect(stranger()).rejects.toThrow("BadSecurityChecksFailed");
  });

  it("a user's certificate until it is trusted as a user's, and then gives it only its own role", async () => {
    const privateKey = (await ownIdentity("monitor"))
      .getPrivateKey()
      .hidden.export({ type: "pkcs8", format: "pem" });
    const user = () =>
      enter({ type: opcua.UserTokenType.Certificate, certificateData: application.raw, privateKey });
    await expect(user()).rejects.toThrow("BadIdentityTokenRejected");
    await list.trust("user", application);
    expect(await (await user()).call("Operator.Pause")).toBe("BadUserAccessDenied");
    await list.trust("user", application, "operator");
    expect(await (await user()).call("Operator.Pause")).toEqual({});
  });
});

it("ends the open sessions of whoever is removed, given another password or role, or no longer trusted", async () => {
  const users = new Users(store);
  const provider = await ownIdentity("monitor", { hosts: ["leaver.example"] });
  const certificate = new X509Certificate(provider.getCertificate());
  const privateKey = provider.getPrivateKey().hidden.export({ type: "pkcs8", format: "pem" });
  await Promise.all([list.trust("client", certificate), list.trust("user", certificate, "operator")]);
  for (const name of ["removed", "changed"]) await users.set(name, "operator", "long enough");
  const [bystander, ...leavers] = await Promise.all([
    enter(login("ann")),
    enter(login("removed", "long enough")),
    enter(login("changed", "long enough")),
    enter(login("ann"), { certificateKeyPairProvider: provider }),
    enter({ type: opcua.UserTokenType.Certificate, certificateData: certificate.raw, privateKey }),
  ]);
  for (const { read } of leavers) expect(await read("Job.Name")).toBe("pair");

  await list.trust("client", application);
  await users.remove("removed");
  await users.set("changed", "operator", "longer than before");
  await Promise.all([list.reject("client", certificate), list.trust("user", certificate, "observer")]);
  const ended = () => notes.filter((note) => note.startsWith("A session was ended"));
  await vi.waitUntil(() => ended().length >= leavers.length, { timeout: 30_000 });
  for (const { read } of leavers)
    await expect(read("Job.Name")).rejects.toThrow(/channel|connection|session|disconnected/i);
  expect(await bystander.read("Job.Name")).toBe("pair");
});

it("lets an observer watch and no more, and an operator act", async () => {
  const { controller } = printer.load(await simulate());
  const [observer, operator] = [await enter(login("oscar")), await enter(login("ann"))];
  expect(await observer.call("Monitor.Join", false)).toBe("BadUserAccessDenied");
  expect(await observer.call("Monitor.Join", true)).toEqual({ After: 0, Oldest: 1 });
  expect(controller.hasStarted).toBe(false);
  await operator.call("Monitor.Join", false);
  expect(await observer.call("Monitor.NextFrame", 0, 10_000, 0)).toMatchObject({
    Layer: 1,
    PixelBytes: 32_000,
  });

  const blank = {
    String: "",
    UInt32: 1,
    Double: 1,
    Boolean: true,
    ByteString: null,
    "String[]": [],
    "Double[]": [],
  };
  const allowed = [];
  for (const [name, { inputs }] of Object.entries(METHODS)) {
    const answer = await observer.call(name, ...Object.values(inputs).map((type) => blank[type]));
    if (answer !== "BadUserAccessDenied") allowed.push(name);
  }
  expect(allowed).toEqual(["Job.Reference", "Monitor.Join", "Monitor.NextFrame", "Monitor.ReadChunk"]);

  expect(await operator.call("Monitor.Verdict", controller.build, 1, "recoat", 1, "pause", "Look.")).toEqual(
    {},
  );
  const eventId = await observer.read("Alarms.Finding-EventId");
  const acknowledge = async ({ session }) =>
    (await session.acknowledgeCondition("ns=1;s=Alarms.Finding", eventId, "")).name;
  expect([await acknowledge(observer), await acknowledge(operator)]).toEqual(["BadUserAccessDenied", "Good"]);
  const subscription = await observer.session.createSubscription2({ publishingEnabled: true });
  expect((await opcua.callConditionRefresh(observer.session, subscription.subscriptionId)).name).toBe("Good");
});
