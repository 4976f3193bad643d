import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, sep } from "node:path";

/** File systems that several machines share. SQLite's write-ahead log needs memory and locks that they do not share. */
const NETWORK_TYPES =
  /^(nfs4?|cifs|smb\w*|afpfs|webdav|afs|ceph|lustre|gpfs|beegfs|fuse\.(sshfs|rclone|s3fs|gcsfuse|glusterfs|davfs2?|gvfsd-fuse))$/;

export interface MountedFileSystem {
  path: string;
  type: string;
}

/** The kind of network share that a folder is on, or would be on once made, such as `nfs4`. */
export function networkShareOf(folder: string, mounts = mountedFileSystems()): string | undefined {
  let existing = folder;
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  if (!existsSync(existing)) return undefined;
  const real = realpathSync.native(existing);
  // Windows resolves a mapped drive to its \\server\share path.
  if (real.startsWith("\\\\")) return "smb";
  // Of two mounts on one path, the later hides the earlier.
  const type = mounts
    .filter(({ path }) => (real + sep).startsWith(path.endsWith(sep) ? path : path + sep))
    .sort((a, b) => a.path.length - b.path.length)
    .at(-1)?.type;
  return type !== undefined && NETWORK_TYPES.test(type) ? type : undefined;
}

function mountedFileSystems(): MountedFileSystem[] {
  if (process.platform === "darwin") {
    const lines = execFileSync("/sbin/mount", { encoding: "utf8" }).matchAll(/ on (\/.*) \((\w+)/g);
    return [...lines].map(([, path, type]) => ({ path, type }));
  }
  return existsSync("/proc/self/mounts") ? parseMounts(readFileSync("/proc/self/mounts", "utf8")) : [];
}

/** Linux's table of mounts, which writes a space in a path as `\040`. */
export function parseMounts(table: string): MountedFileSystem[] {
  return [...table.matchAll(/^\S+ (\S+) (\S+)/gm)].map(([, path, type]) => ({
    path: path.replaceAll(/\\([0-7]{3})/g, (_, octal: string) => String.fromCodePoint(parseInt(octal, 8))),
    type,
  }));
}
