// onnxruntime-node cannot be a dependency: its install script downloads CUDA files, which fails behind a
// firewall. So dist carries the part of it that runs on a CPU.
import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";

const source = "node_modules/onnxruntime-node";
const binaries = "bin/napi-v6";

// The Windows GPU libraries load only for the DirectML provider, and macOS's library comes in two copies.
const unused =
  /^(DirectML|dxcompiler|dxil)\.dll$|^libonnxruntime\.\d+\.\d+\.\d+\.dylib$|providers|\.(map|ts)$/;

export async function copyOnnxRuntime(target: string, options: { allPlatforms: boolean }): Promise<void> {
  const { version } = JSON.parse(await readFile(join(source, "package.json"), "utf8")) as { version: string };
  const platforms = options.allPlatforms ? binaries : join(binaries, process.platform, process.arch);
  const copying = { recursive: true, filter: (path: string): boolean => !unused.test(basename(path)) };
  for (const folder of ["dist", platforms]) await cp(join(source, folder), join(target, folder), copying);
  // Two runtimes cannot register with one onnxruntime-common, and a user's program may load a runtime of its own.
  await cp("node_modules/onnxruntime-common/dist/cjs", join(target, "common"), copying);
  for (const name of await readdir(join(target, "dist"))) {
    const file = join(target, "dist", name);
    const code = await readFile(file, "utf8");
    await writeFile(file, code.replaceAll('require("onnxruntime-common")', 'require("../common")'));
  }
  await writeFile(join(target, "package.json"), JSON.stringify({ type: "commonjs" }));
  await writeFile(join(target, "LICENSE"), await licence(version));
}

/** The npm package names the MIT licence but leaves its text out. */
async function licence(version: string): Promise<string> {
  const mit = await readFile("LICENSE", "utf8");
  return [
    `ONNX Runtime ${version}, from the npm package onnxruntime-node. Notices for the libraries within it:`,
    `https://github.com/microsoft/onnxruntime/blob/v${version}/ThirdPartyNotices.txt\n`,
    mit.replace(/^Copyright .*/m, "Copyright (c) Microsoft Corporation"),
  ].join("\n");
}
