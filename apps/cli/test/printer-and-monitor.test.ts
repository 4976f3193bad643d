import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { cylinder, desk, until } from "./launch.ts";

async function printing(layers, speed) {
  const place = desk();
  place.write("job.json", cylinder(layers));
  const printer = place.launch("printer", "job.json", "--port", "0", "--speed", speed, "--json");
  await until(() => printer.output.stdout.endsWith("\n"));
  return { ...place, printer, address: JSON.parse(printer.output.stdout).address };
}

/** A port that takes connections and says nothing. */
async function mutePort() {
  const server = createServer((socket) => socket.resume().on("error", () => {})).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { server, port: String(server.address().port) };
}

it("builds alone, quietly, and ends with the build", async () => {
  const { printer, home } = await printing(3, "max");
  expect(await printer.done).toMatchObject({ code: 0, stderr: "Completed at layer 3.\n" });
  expect(readdirSync(home)).toEqual([]);
});

it("is watched from mid-build, pauses when its monitor leaves, and ends its next monitor when aborted", async () => {
  const { printer, address, launch, store } = await printing(5000, "100");
  const first = launch("monitor", address);
  await until(() => store().build(1) && store().results(1).length >= 2);
  first.ctrlC();
  expect(await first.done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^job, watched to layer \d+: .*\. Stored as build 1 in \.\/bedtwin-data\.\n$/,
    ),
  });
  await until(() => /^Paused at layer \d+\. The monitor disconnected\.\n$/.test(printer.output.stderr));
  const picture = store().pictures.nearest(1, { layer: 1, phase: "recoat" });
  expect(picture).toMatchObject({ format: "grey", rectified: false, width: 1280, height: 1024 });

  const { lastLayer } = store().build(1);
  const second = launch("monitor", address.replace("127.0.0.1", "localhost"), "--once", "--json");
  await until(() => store().build(1).lastLayer > lastLayer);
  const { PrinterClient } = await import("@bedtwin/monitor");
  const operator = await PrinterClient.connect(address);
  await operator.order({ action: "abort" });
  await operator.close();
  expect(JSON.parse((await second.done).stdout).builds).toMatchObject([{ buildId: 1, outcome: "stopped" }]);
  expect((await printer.done).code).toBe(0);
});

it("tells its monitor's user when the printer is switched off, and the monitor waits for it", async () => {
  const { printer, address, launch, store } = await printing(5000, "100");
  const monitor = launch("monitor", address, "--observe-only");
  await until(() => store().build(1)?.lastLayer > 0);
  printer.ctrlC();
  expect(await printer.done).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Switched off after \d+ of 5000 layers\.\n$/),
  });
  await until(() => monitor.output.stderr.includes(`Lost the printer at ${address}. Trying again`));
  expect(store().build(1)).toMatchObject({ live: true, printer: { state: "disconnected" } });
  monitor.ctrlC();
  expect((await monitor.done).code).toBe(0);
  expect(store().build(1)).toMatchObject({ live: false, outcome: null });
});

it("names a busy port", async () => {
  const { port } = await mutePort();
  expect(await desk().launch("printer", "triangle", "--port", port).done).toEqual({
    code: 1,
    stdout: "",
    stderr: `bedtwin: Port ${port} is in use. Choose another with --port, or --port 0 for any free one.\n`,
  });
});

it.each(["closed", "mute"])("gives up on a %s port in one line", async (kind) => {
  const { server, port } = await mutePort();
  if (kind === "closed") server.close();
  const { code, stdout, stderr } = await desk().launch("monitor", `opc.tcp://127.0.0.1:${port}`).done;
  expect([code, stdout, stderr]).toEqual([
    1,
    "",
    expect.stringMatching(/^bedtwin: No printer answers at .*\n$/),
  ]);
});

it.each([
  [["monitor", "frames"], "frames does not exist"],
  [["monitor", "opc.tcp://127.0.0.1:0", "--config", "map.yaml"], "Cannot read map.yaml"],
  [["monitor", "127.0.0.1:0"], "is not a printer's address"],
  [["printer", "triangle", "--speed", "0"], "Expected a number"],
])("refuses %j", async (args, message) => {
  const { code, stderr } = await desk().launch(...args).done;
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
