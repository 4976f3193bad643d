import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("a program that has loaded its own ONNX Runtime can use the built library's too", () => {
  const program = `
    const own = await import("onnxruntime-node");
    const { loadSegmenter } = await import("./dist/monitor.js");
    const model = await loadSegmenter();
    const session = await own.InferenceSession.create("packages/monitor/models/bedtwin.onnx");
    const { cells } = await model.segment({ width: 64, height: 64, data: new Uint8Array(4096) }, "recoat");
    console.log(session.inputNames[0], cells.columns);`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", program], {
    env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
    encoding: "utf8",
  });
  expect(printed).toBe("image 8\n");
});
