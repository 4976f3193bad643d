import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

/** Debian has open62541 only from release 13 on, and conda-forge not at all. These also run on Debian 12. */
const SUITE = "trixie";
const PACKAGES = ["libopen62541-1.4", "libopen62541-1.4-dev", "libmbedcrypto16", "libmbedx509-7"];

/** Compiles a C program against open62541, and returns its path. The library is unpacked into the user's cache. */
export function compileWithOpen62541(source: string): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "bedtwin", "open62541");
  const stamp = join(folder, `.holds ${PACKAGES.join(" ")}`);
  if (!existsSync(stamp)) unpack(folder);
  writeFileSync(stamp, "");
  const files = readdirSync(join(folder, "usr"), { recursive: true, encoding: "utf8" });
  const libraries = join(folder, "usr", dirname(files.find((file) => file.endsWith("libopen62541.so"))!));
  const program = join(folder, "client");
  const linking = [`-L${libraries}`, `-Wl,--disable-new-dtags,-rpath,${libraries}`, "-lopen62541"];
  execFileSync("cc", [source, "-o", program, `-I${join(folder, "usr", "include")}`, ...linking]);
  return program;
}

/** From this machine's own mirror, with lists of its own, so that nothing is installed and no root is needed. */
function unpack(folder: string): void {
  const run = (program: string, ...words: string[]): string =>
    execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  mkdirSync(join(folder, "lists", "partial"), { recursive: true });
  const [, mirror] = /^'(\S+?)\/dists\//m.exec(
    run("apt-get", "update", "--print-uris").replaceAll(/^.*security.*$/gm, ""),
  )!;
  const source = `deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} ${SUITE} main\n`;
  writeFileSync(join(folder, "sources.list"), source);
  const options = [
    `Dir::Etc::SourceList=${join(folder, "sources.list")}`,
    "Dir::Etc::SourceParts=-",
    `Dir::State::Lists=${join(folder, "lists")}`,
    `Dir::Cache=${folder}`,
  ].flatMap((option) => ["-o", option]);
  run("apt-get", ...options, "update");
  run("apt-get", ...options, "download", ...PACKAGES);
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".deb")))
    run("dpkg", "-x", file, ".");
}
