import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";

const PACKAGES = ["python=3.12", "numpy", "py-opencv=*=headless*"];

/** A Python with NumPy and OpenCV from conda-forge, installed into the user's cache on first use. */
export function peerPython(): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "bedtwin", "render-peer");
  const python = join(folder, process.platform === "win32" ? "python.exe" : "bin/python");
  if (spawnSync(python, ["-c", "import cv2, numpy"]).status === 0) return python;

  console.error(`Installing NumPy and OpenCV into ${folder} ...`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const { error, status } = spawnSync(
    "micromamba",
    ["create", "-yq", "--prefix", folder, ...channel, ...PACKAGES],
    {
      stdio: ["ignore", process.stderr, process.stderr],
    },
  );
  if (error) throw new Error("Its peer is installed with micromamba, which is not on the PATH.");
  if (status !== 0) throw new Error(`micromamba could not install ${PACKAGES.join(", ")} from conda-forge.`);
  return python;
}
