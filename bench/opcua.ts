import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PrinterClient } from "@bedtwin/monitor";
import { tuneHeapForFrames } from "@bedtwin/runtime";
import { crc32 } from "@node-rs/crc32";
import { connect } from "../packages/monitor/src/sources/opcua/connect.ts";
import { PrinterSession } from "../packages/monitor/src/sources/opcua/session.ts";
import { condaProgram } from "../scripts/conda.ts";
import { type Exchange, startStillPrinter, withPrinter } from "./opcua-peer/exchange.ts";
import { median, type Row, row } from "./row.ts";

const ROUNDS = 9;
/** A build has thousands of frames, and V8 needs about a thousand to compile node-opcua, which both sides' client uses. */
const WARM_UP_ROUNDS = 20;
/** By default glibc gives asyncua's copies of every frame back to the system, and faults them in again. */
const KEEP_MEMORY = { MALLOC_TRIM_THRESHOLD_: `${2 ** 28}`, MALLOC_MMAP_THRESHOLD_: `${2 ** 25}` };

const CASES = [
  { name: "opcua", machine: "eos-m290", frames: 60, peerEnv: KEEP_MEMORY, target: 1 },
  { name: "opcua-stock-malloc", machine: "eos-m290", frames: 60, peerEnv: undefined, target: null },
  { name: "opcua-jsj100", machine: "jsj100", frames: 12, peerEnv: KEEP_MEMORY, target: 1 },
];

const fromHere = (path: string): string => fileURLToPath(new URL(`opcua-peer/${path}`, import.meta.url));

/** From one verdict to the next, over loopback and unencrypted, with the same client library for both servers. */
export async function benchOpcua(): Promise<Row[]> {
  tuneHeapForFrames();
  const rows: Row[] = [];
  for (const each of CASES) rows.push(await compare(each));
  return rows;
}

async function compare({ name, machine, frames, peerEnv, target }: (typeof CASES)[number]): Promise<Row> {
  const python = condaProgram("asyncua");
  const folder = mkdtempSync(join(tmpdir(), "bedtwin-bench-"));
  const printer = startStillPrinter();
  const closers: (() => unknown)[] = [printer.stop, () => rmSync(folder, { recursive: true })];
  try {
    const { address, image, reference } = await printer.call.start({ machine });
    const files = [image.data, reference].map((bytes, at) => {
      writeFileSync(join(folder, `${at}.bin`), bytes);
      return join(folder, `${at}.bin`);
    });
    const server = spawn(python, [fromHere("server.py"), ...files, `${image.width}`, `${image.height}`], {
      env: { ...process.env, ...peerEnv },
      stdio: ["pipe", "pipe", "inherit"],
    });
    closers.push(() => server.kill());
    const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    const client = await PrinterClient.connect(address);
    const session = await connect(String(line), {}, (connection) => new PrinterSession(connection));
    closers.push(() => Promise.all([client.close(), session.close()]));

    const sides = [withPrinter(client), withPeer(session)];
    const times: number[][] = [[], []];
    // The sides take turns, so that both meet the same load.
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (const [side, exchange] of sides.entries()) {
        const startMs = performance.now();
        for (let frame = 0; frame < frames; frame++) await exchange();
        if (round >= 0) times[side].push((performance.now() - startMs) / frames);
      }
    }
    const [oursMs, peerMs] = times.map(median);
    const detail = `a ${image.width}×${image.height} frame with its reference and checksum, and the verdict; each server in its own process, with the frame ready`;
    const peer = `an asyncua server on uvloop, with ${peerEnv ? "a tuned" : "the stock"} allocator`;
    return row({ name, peer, target, oursMs, peerMs, detail });
  } finally {
    for (const close of closers.toReversed()) await close();
  }
}

/** asyncua answers a session's requests in turn, so the verdict and the request for the next frame go out together. */
function withPeer(session: PrinterSession): Exchange {
  let next = session.call("Monitor.NextFrame", { After: 0, WaitMs: 0, MaxBytes: 0 });
  return async () => {
    const frame = await next;
    if (crc32(frame.Pixels) !== frame.Crc32) throw new Error("The peer sent a damaged frame.");
    const answered = session.call("Monitor.Verdict", { ...frame, Action: "continue", Reason: "" });
    next = session.call("Monitor.NextFrame", { After: frame.Sequence, WaitMs: 0, MaxBytes: 0 });
    next.catch(() => {});
    await answered;
  };
}
