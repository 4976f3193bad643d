import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MACHINES } from "@bedtwin/scene";
import { afterAll, expect, test } from "vitest";
import { networkShareOf, parseMounts } from "../src/store/network-share.ts";
import { Store } from "../src/store/store.ts";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "bedtwin-read-only-")));
afterAll(() => rmSync(folder, { recursive: true }));

const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

test.runIf(canMount)("stores on a read-only mount are read whole, and refuse to be written", () => {
  const job = (build) => ({ build, name: build, parts: [], calibration: MACHINES.jsj100.camera });
  const live = new Store(join(folder, "live"));
  live.beginBuild(job("only in the log"), "test");
  // Closing a locked file in this process would drop its lock.
  execFileSync("sh", ["-c", "cp -r live killed && rm killed/*-shm"], { cwd: folder });
  cpSync("test/stores/1", join(folder, "format 1"), { recursive: true });
  const script = `
    import { Store } from ${JSON.stringify(new URL("../src/store/store.ts", import.meta.url))};
    const refusal = (action) => { try { action(); } catch (error) { return error.code; } };
    console.log(JSON.stringify(["live", "killed", "format 1"].map((name) => {
      const store = Store.existing(process.argv[1] + "/" + name);
      const [{ job, live }] = store.builds();
      const reviews = store.reviews.all(1);
      const refusals = [refusal(() => store.endBuild(1)), refusal(() => new Store(store.folder))];
      store.close();
      return [job.name, live, reviews, ...refusals];
    })));`;
  const mount = 'mount --bind -o ro "$1" "$1" && exec "$0" --import tsx --input-type module -e "$2" "$1"';
  const printed = execFileSync("unshare", ["-rm", "sh", "-c", mount, process.execPath, folder, script]);
  live.close();
  expect(JSON.parse(printed)).toEqual([
    ["only in the log", true, [], "store-read-only", "store-read-only"],
    ["only in the log", false, [], "store-read-only", "store-read-only"],
    ["watched", false, [], "store-read-only", "store-read-only"],
  ]);
});

test.skipIf(process.platform === "win32")(
  "a folder is on a share if the innermost mount above it is one",
  () => {
    mkdirSync(join(folder, "QA share", "disk"), { recursive: true });
    symlinkSync(join(folder, "QA share"), join(folder, "link"));
    const mounts = parseMounts(
      [
        "/dev/sda1 / ext4 rw 0 0",
        `systemd-1 ${folder}/QA\\040share autofs rw 0 0`,
        `//server/qa ${folder}/QA\\040share cifs rw 0 0`,
        `/dev/sdb1 ${folder}/QA\\040share/disk xfs rw 0 0`,
      ].join("\n"),
    );
    const shares = ["QA share", "link/not/made/yet", "QA share/disk/store", "QA shared"].map((path) =>
      networkShareOf(join(folder, path), mounts),
    );
    expect(shares).toEqual(["cifs", "cifs", undefined, undefined]);
  },
);
