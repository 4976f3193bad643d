import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";

/**
 * Watches one build. It is told the address and nothing else, and settles when it has left or been stopped.
 * `onStderr` hears what a command writes there.
 */
export type Monitor = (
  address: string,
  stop: AbortSignal,
  onStderr?: (text: string) => void,
) => Promise<void>;

/** How long a monitor has to leave by itself once the build has ended. */
export const GRACE_MS = 1000;

const PLACEHOLDER = "{address}";
const KEPT_CHARACTERS = 2000;

/** Starts the user's command for each build. The address goes where `{address}` stands, or else last. */
export function externalMonitor(command: string): Monitor {
  const template = command.includes(PLACEHOLDER) ? command : `${command} ${PLACEHOLDER}`;
  return async (address, stop, onStderr) => {
    if (stop.aborted) return;
    const child = spawn(template.replaceAll(PLACEHOLDER, address), {
      shell: true,
      // In a process group of its own, it can be ended together with whatever it has started.
      detached: process.platform !== "win32",
      stdio: ["ignore", "ignore", "pipe"],
    });
    let said = "";
    child.stderr.setEncoding("utf8").on("data", (text) => (said = (said + text).slice(-KEPT_CHARACTERS)));
    if (onStderr) child.stderr.on("data", onStderr);
    const end = (): void => endTree(child.pid!);
    stop.addEventListener("abort", end);
    // Whatever it leaves running would hold its pipe open.
    child.once("exit", end);
    process.once("exit", end);
    const [code, signal] = await once(child, "close").finally(() => {
      stop.removeEventListener("abort", end);
      process.off("exit", end);
    });
    if (code === 0) return;
    const lastWords = said.trim().split("\n").at(-1)!.trim().slice(0, 300);
    throw new Error([signal ?? `exit code ${code}`, lastWords].filter(Boolean).join(": "));
  };
}

function endTree(pid: number): void {
  if (process.platform === "win32") return void spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // All of it has ended already.
  }
}
