import { expect, test } from "vitest";
import { desk, until } from "./launch.ts";

const TINY = "v 0 0 0\nv 5 0 0\nv 0 5 0\nv 0 0 0.2\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
const NOTE = /^Part 1 \(tiny\): It is only 5 × 5 × 0.2 mm; .* inches\.\n/;

test.each([["run", "--layers", "1"], ["printer", "--port", "0", "--speed", "max"], ["slice"]])(
  "%s passes on a doubt about the unit",
  async (command, ...flags) => {
    const { write, launch } = desk();
    write("tiny.obj", TINY);
    write("job.yaml", "parts: [{ file: tiny.obj }]");
    const { code, stderr } = await launch(command, "job.yaml", ...flags).done;
    expect([code, stderr]).toEqual([0, expect.stringMatching(NOTE)]);
  },
);

test("demo passes it on too, and names the faults that it gives a lone part", async () => {
  const { write, launch } = desk();
  write("tiny.obj", TINY);
  const { output, ctrlC, done } = launch("demo", "tiny.obj", "--port", "0");
  await until(() => output.stdout.includes("http://"));
  ctrlC();
  const { code, stderr } = await done;
  expect([code, stderr]).toEqual([0, expect.stringMatching(NOTE)]);
  expect(stderr).toContain("adds a short feed");
});
