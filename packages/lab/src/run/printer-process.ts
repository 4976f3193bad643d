import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import { BedtwinError, InputError } from "@bedtwin/scene";
import type { PrinterAccount, PrinterMessage, PrinterOrder, PrinterReady } from "./messages.ts";

/** A simulated printer in a process of its own, so that the monitor can learn nothing from it but by OPC UA. */
export class PrinterProcess {
  readonly ready: Promise<PrinterReady>;
  readonly account: Promise<PrinterAccount>;
  /** Rejects when the printer fails or its process ends, and never resolves. */
  readonly failure: Promise<never>;
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;

  constructor(order: PrinterOrder) {
    const entry = createRequire(import.meta.url).resolve("#printer-child");
    const child = fork(entry, {
      // Only source needs the parent's loader. Its other flags, such as --inspect, would clash.
      execArgv: entry.endsWith(".ts") ? process.execArgv : [],
      stdio: ["ignore", "ignore", process.env.BEDTWIN_DEBUG ? "inherit" : "ignore", "ipc"],
    });
    this.#child = child;
    this.#exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
    this.failure = new Promise((_, reject) => {
      child.on("error", reject).on("exit", (code, signal) => reject(died(signal ?? `exit code ${code}`)));
      child.on("message", (message: PrinterMessage) => {
        if (!("failure" in message)) return;
        const { failure } = message;
        reject(new (failure.isInput ? InputError : BedtwinError)(failure.code, failure.message));
      });
    });
    this.ready = this.#expect("ready");
    this.account = this.#expect("account");
    child.send(order, () => {});
  }

  /** The printer keeps nothing that could be lost, so it is simply killed. */
  async stop(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#exited;
  }

  #expect<T>(key: "ready" | "account"): Promise<T> {
    const expected = new Promise<T>((resolve, reject) => {
      this.#child.on("message", (message: Record<string, T>) => key in message && resolve(message[key]));
      this.failure.catch(reject);
    });
    // A run that fails early never comes to wait for it.
    expected.catch(() => {});
    return expected;
  }
}

function died(how: string): BedtwinError {
  return new BedtwinError(
    "printer-died",
    `The printer's process died (${how}). Set BEDTWIN_DEBUG=1 to see what it says.`,
  );
}
