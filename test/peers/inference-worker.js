// A worker of `endurance.test.ts`, which runs the model until it is stopped. It is the built code, which starts sooner.
import { serveCalls } from "bedtwin/lab";
import { loadSegmenter } from "bedtwin/monitor";

serveCalls(async () => {
  const segmenter = await loadSegmenter();
  const image = { width: 256, height: 256, data: new Uint8Array(256 * 256).fill(128) };
  return async (_, advance) => {
    for (;;) {
      await segmenter.segment(image, "exposure");
      advance();
    }
  };
});
