// Each way to get bedtwin, from the last commit, as a user would do it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { emptyProject, env, node, run, sandbox } from "./sandbox.ts";

const clone = join(sandbox, "clone");
const npms = {
  "this npm": process.env.npm_execpath,
  // Node 20 and 22 ship npm 10, which runs install scripts whatever allowScripts says.
  "npm 10": join(sandbox, "tools/node_modules/npm/bin/npm-cli.js"),
};

beforeAll(async () => {
  await run(".", "git", "clone", "--quiet", ".", clone);
  await node(emptyProject("tools"), npms["this npm"], "install", "npm@10");
});

afterAll(() => rmSync(sandbox, { recursive: true }));

async function expectWorkingInstall(project, npm) {
  const bedtwin = ["exec", "--no", "--", "bedtwin"];
  const { stdout } = await node(project, npm, ...bedtwin, "run", "healthy", "--layers", "3", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ layersBuilt: 3, outcome: "completed", findings: [] });

  copyFileSync("test/install/consumer.ts", join(project, "consumer.ts"));
  const tsc = [resolve("node_modules/typescript/bin/tsc"), "--strict", "--module", "nodenext"];
  await node(project, ...tsc, "consumer.ts");
  expect(JSON.parse((await node(project, "consumer.js")).stdout)).toEqual({
    layersRun: 3,
    layersSimulated: 1,
    sharesErrorClass: true,
    decodedPixels: [1, 2, 3],
    emptyPackages: 0,
  });
}

describe("a fresh clone", () => {
  test("npm start installs, builds and serves the page, and stops on Ctrl-C", async () => {
    const args = [npms["npm 10"], "start", "--", "--port", "0"];
    const demo = spawn(process.execPath, args, { cwd: clone, env, detached: true });
    const closed = once(demo, "close");
    onTestFinished(() => {
      if (demo.exitCode === null && demo.signalCode === null) process.kill(-demo.pid, "SIGKILL");
    });
    let output = "";
    for (const stream of [demo.stdout, demo.stderr]) stream.on("data", (text) => (output += text));
    const address = /http:\/\/(localhost|127\.0\.0\.1):\d+/;
    await vi.waitUntil(() => address.test(output) || demo.exitCode !== null, { timeout: 300_000 });
    expect(output).toMatch(address);

    const [url] = address.exec(output);
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    expect((await fetch(new URL(script, url))).headers.get("content-type")).toContain("javascript");

    process.kill(-demo.pid, "SIGINT");
    await closed;
    await expect(fetch(url)).rejects.toThrow("fetch failed");
  });

  test("set-up is skipped until a source changes, and stays off stdout", async () => {
    const start = () => node(clone, npms["this npm"], "start", "-s", "--", "--help");
    expect(await start()).toEqual({ stdout: expect.stringMatching(/^Usage: bedtwin demo/), stderr: "" });
    appendFileSync(join(clone, "src/index.ts"), "// edited\n");
    expect(await start()).toEqual({
      stdout: expect.stringMatching(/^Usage: bedtwin demo/),
      stderr: expect.stringMatching(/^Building/),
    });
  });

  test("npm pack makes a tarball for every platform, which installs and works", async () => {
    const npm = npms["this npm"];
    await node(clone, npm, "pack");
    const tarball = readdirSync(clone).find((name) => name.endsWith(".tgz"));
    const project = emptyProject("from-tarball");
    await node(project, npm, "install", join(clone, tarball));
    await expectWorkingInstall(project, npm);

    const dist = join(project, "node_modules/bedtwin/dist");
    expect(readdirSync(join(dist, "onnxruntime/bin/napi-v6"), { recursive: true })).toEqual(
      expect.arrayContaining([
        "darwin/arm64/libonnxruntime.1.dylib",
        "linux/arm64/libonnxruntime.so.1",
        "win32/x64/onnxruntime.dll",
      ]),
    );
    expect(readFileSync(join(dist, "onnxruntime/LICENSE"), "utf8")).toContain("(c) Microsoft Corporation");
    expect(readFileSync(join(dist, "page/LICENSES.md"), "utf8")).toContain("three.js authors");
  });

  test("the guides can be followed with that install", async () => {
    const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "test/guides/vitest.config.ts"];
    const BEDTWIN_UNDER_TEST = join(sandbox, "from-tarball/node_modules/.bin/bedtwin");
    const guides = spawn(process.execPath, vitest, { env: { ...env, BEDTWIN_UNDER_TEST }, stdio: "inherit" });
    expect(await once(guides, "close")).toEqual([0, null]);
  });
});

test.each(Object.keys(npms))("a git URL installs and works with %s", async (name) => {
  const project = emptyProject(`from git with ${name}`);
  await node(project, npms[name], "install", `git+${pathToFileURL(clone)}`);
  await expectWorkingInstall(project, npms[name]);
});
