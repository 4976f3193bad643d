import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const CHILD = [process.execPath, "--import=tsx", fileURLToPath(new URL("monitor-child.ts", import.meta.url))];

/** Runs a monitor until it is killed, a little after so many results, or until no file of its may grow any more. */
export async function doomedMonitor(source, store, { killAfter = Infinity, delayMs = 0, fileLimitKb }) {
  const limit = fileLimitKb ? ["bash", "-c", `ulimit -f ${fileLimitKb}; exec "$@"`, "bash"] : [];
  const [command, ...args] = [...limit, ...CHILD, source, store, `${killAfter + 5}`];
  const child = spawn(command, args);
  const output = { stdout: "", stderr: "" };
  child.stderr.on("data", (text) => (output.stderr += text));
  child.stdout.on("data", (text) => {
    output.stdout += text;
    if (output.stdout.split("\n").length > killAfter) setTimeout(() => child.kill("SIGKILL"), delayMs);
  });
  const [code, signal] = await once(child, "close");
  return { ending: signal ?? code, printed: output.stdout.split("\n").slice(0, -1), stderr: output.stderr };
}
