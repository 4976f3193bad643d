import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { type ReviewedBuild, reviewedFrame } from "@bedtwin/monitor/review";
import { DEFECT_KINDS, InputError, paintSpans, PHASES, intersectSpans } from "@bedtwin/scene";

/** A voxel's value is the sum of those that apply, so a threshold at `METAL` gives the parts whole. */
const [UNSEEN, FIRST_DEFECT, METAL] = [1, 10, 100];

/** The observed metal and its defects as NRRD, a byte to a voxel, in millimetres from the bed's front left corner. */
export function observedVolume(reviewed: ReviewedBuild): AsyncGenerator<Uint8Array> {
  const { job, lastLayer } = reviewed.build;
  const { firstLayer } = reviewed.history;
  if (!job.layerUm) {
    const message = "A volume needs the layers' thickness. Judge the frames again with --layer-um.";
    throw new InputError("no-layer-thickness", message);
  }
  if (lastLayer === 0) throw new InputError("no-frames", "This build has no layers yet.");
  const { width, height, mmPerPx } = job.grid;
  const layerMm = job.layerUm / 1000;
  const header = [
    "NRRD0004",
    `# 0 powder, ${UNSEEN} not seen after exposure, ${METAL} metal. A defect adds:`,
    `# ${DEFECT_KINDS.map((kind, at) => `${FIRST_DEFECT + at} ${kind}`).join(", ")}`,
    "type: uint8",
    "dimension: 3",
    "space dimension: 3",
    `sizes: ${width} ${height} ${lastLayer - firstLayer + 1}`,
    `space directions: (${mmPerPx},0,0) (0,${mmPerPx},0) (0,0,${layerMm})`,
    `space origin: (${mmPerPx / 2},${mmPerPx / 2},${(firstLayer - 0.5) * layerMm})`,
    'space units: "mm" "mm" "mm"',
    "encoding: gzip",
  ];
  function* slices(): Generator<Uint8Array> {
    for (let layer = firstLayer; layer <= lastLayer; layer++) yield sliceOf(reviewed, layer);
  }
  return (async function* () {
    yield Buffer.from(`${header.join("\n")}\n\n`);
    const gzip = createGzip({ level: 3 });
    // A failure destroys the gzip stream, and is thrown where that is read.
    pipeline(Readable.from(slices(), { objectMode: false }), gzip).catch(() => {});
    yield* gzip;
  })();
}

/** From each phase's last attempt, since what a recoat cleared is not in the part. Its first row is the front. */
function sliceOf(reviewed: ReviewedBuild, layer: number): Uint8Array {
  const { id, job } = reviewed.build;
  const { width, height } = job.grid;
  const results = PHASES.map((phase) => reviewed.store.result(id, { layer, phase }));
  const [recoat, exposure] = results.map((result) => result && reviewedFrame(reviewed, result));
  const isSeen = results[1]?.judged && !results[1].lacksMetalMask;
  const pixels = new Uint8Array(width * height).fill(isSeen ? 0 : UNSEEN);
  if (exposure) paintSpans(exposure.metal, pixels, width, METAL);
  for (const { kind, status, spans } of [recoat, exposure].flatMap((frame) => frame?.defects ?? [])) {
    if (status === "dismissed") continue;
    const value = FIRST_DEFECT + DEFECT_KINDS.indexOf(kind);
    paintSpans(spans, pixels, width, value);
    if (exposure) paintSpans(intersectSpans(spans, exposure.metal), pixels, width, METAL + value);
  }
  const flipped = new Uint8Array(pixels.length);
  for (let row = 0; row < height; row++)
    flipped.set(pixels.subarray(row * width, (row + 1) * width), (height - 1 - row) * width);
  return flipped;
}
