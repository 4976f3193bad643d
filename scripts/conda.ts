import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** The outside programs that serve as peers and independent readers. Users need none of them. */
const ENVIRONMENTS = {
  python: [
    "python=3.12",
    "numpy",
    "py-opencv=*=headless*",
    "asyncua",
    "pycocotools",
    "h5py",
    "pyarrow",
    "webdataset",
  ],
  asyncua: ["python=3.12", "asyncua", "uvloop", "python-zlib-ng"],
  torch: ["python=3.12", "pytorch-cpu", "torchvision", "ultralytics", "pycocotools"],
  occt: ["python=3.12", "pythonocc-core=*=novtk*"],
  node24: ["nodejs=24"],
};

/** The path of a program from conda-forge, which is installed into the user's cache on first use. */
export function condaProgram(environment: keyof typeof ENVIRONMENTS, program = "python"): string {
  const packages = ENVIRONMENTS[environment];
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "bedtwin", environment);
  const stamp = join(folder, `.holds ${packages.join(" ").replaceAll("*", "")}`);
  if (!existsSync(stamp)) {
    console.error(`Installing ${packages.join(", ")} into ${folder} ...`);
    const channel = ["--override-channels", "--channel", "conda-forge"];
    const { error, status } = spawnSync(
      "micromamba",
      ["create", "-yq", "-p", folder, ...channel, ...packages],
      {
        stdio: ["ignore", 2, 2],
      },
    );
    if (error) throw new Error("Peers are installed with micromamba, which is not on the PATH.");
    if (status !== 0)
      throw new Error(`micromamba could not install ${packages.join(", ")} from conda-forge.`);
    writeFileSync(stamp, "");
  }
  return process.platform === "win32" ? join(folder, `${program}.exe`) : join(folder, "bin", program);
}
