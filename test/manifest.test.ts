import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { childEntries, libraryEntries, runtimeFiles } from "../scripts/build/workspaces.ts";

const locked = JSON.parse(readFileSync("package-lock.json", "utf8")).packages;

test("the root maps each workspace's #name to the file that ships", () => {
  const expected = runtimeFiles.map(([name, path]) => {
    const isChild = name.slice(1) in childEntries;
    // The page is the one thing that is neither bundled nor shipped as it is.
    if (name === "#page/*") return [name, "./dist/page/*"];
    return [name, isChild ? `./dist/${name.slice(1)}.js` : `./${path}`];
  });
  expect(manifest.imports).toEqual({ ...Object.fromEntries(expected), "#onnxruntime": expect.any(String) });
});

test.each(Object.entries(manifest.imports))("%s is there and gets packed", (_, target) => {
  const path = target.replace(/^\.\/|\*.*/g, "");
  expect(existsSync(path)).toBe(true);
  expect(manifest.files.filter((folder) => path.startsWith(`${folder}/`))).toHaveLength(1);
});

test("each library entry in src is a typed subpath export", () => {
  const subpaths = Object.keys(libraryEntries).map((name) => [
    `./${name}`,
    { types: `./dist/${name}.d.ts`, default: `./dist/${name}.js` },
  ]);
  expect(manifest.exports).toMatchObject(Object.fromEntries(subpaths));
});

test("the lockfile does not ask npm 10 to run onnxruntime-node's CUDA download", () => {
  // npm 10 ignores allowScripts, and runs only the install scripts that the lockfile flags.
  // An upgrade of the package brings the flag back: delete that line again.
  expect(locked["node_modules/onnxruntime-node"]).not.toHaveProperty("hasInstallScript");
});

test("the lockfile names no registry", () => {
  expect(Object.keys(locked).filter((path) => locked[path].resolved && !locked[path].link)).toEqual([]);
});

test.each(["linux x64", "linux arm64", "darwin arm64", "win32 x64"])(
  "the lockfile has every native package for %s",
  (platform) => {
    const [os, cpu] = platform.split(" ");
    const find = (parent, name) => locked[`${parent}/node_modules/${name}`] ?? locked[`node_modules/${name}`];
    const binariesOf = (path) =>
      Object.keys(locked[path].optionalDependencies ?? {})
        .map((name) => find(path, name))
        .filter((entry) => entry?.os && entry.cpu);
    const native = Object.keys(locked).filter((path) => binariesOf(path).length > 1);
    const fits = (entry) => entry.os.includes(os) && entry.cpu.includes(cpu);
    expect(native).toEqual(expect.arrayContaining(["node_modules/sharp", "node_modules/libsql"]));
    expect(native.filter((path) => !binariesOf(path).some(fits))).toEqual([]);
  },
);
