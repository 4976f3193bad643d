import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MACHINES, readGreyImage, Rectifier } from "@bedtwin/scene";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { calibrate, calibrateFolder, inspectFolder, loadSegmenter, readCalibration } from "../src/index.ts";
import { Pinhole, worstErrorMm } from "./pinhole.ts";

const PLATE = { bedMm: [250, 250], holeInsetMm: [12, 12] };
const errorOf = (camera, calibration) =>
  worstErrorMm(calibration, (u, v) => camera.pixelOf(u, v), camera.bedMm);

const camera = new Pinhole({ seed: 11 });
let boards, plate, folder;
beforeAll(async () => {
  [boards, plate] = [await camera.boards(5), await camera.plate()];
  folder = await mkdtemp(join(tmpdir(), "bedtwin-calibration-"));
});
afterAll(() => rm(folder, { recursive: true }));

describe("calibrate", () => {
  it.each([
    [
      "strong barrel, an off-centre axis and an oblong plate",
      { k1: -0.36, k2: 0.17, axis: [-24, 18], bedMm: [280, 220], insetMm: 20 },
      0.1,
    ],
    [
      "pincushion, noise, blur and coarse JPEG",
      { k1: 0.1, k2: -0.05, noise: 6, blurPx: 1.5, quality: 50 },
      0.15,
    ],
  ])("finds a camera with %s, at 0.7 mm a pixel", async (_, options, limitMm) => {
    const other = new Pinhole({ ...options, seed: 12 });
    const photos = [await other.plate(), ...(await other.boards(7))];
    const fit = await calibrate(photos, { bedMm: other.bedMm, holeInsetMm: [other.insetMm, other.insetMm] });
    expect(fit.skipped).toEqual([]);
    expect(errorOf(other, fit.calibration)).toBeLessThan(limitMm);
    expect(fit.plate.radiusMm).toBeCloseTo(7, 0);
  });

  it("takes four given corners in place of the plate", async () => {
    const corners = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ].map(([u, v]) => camera.pixelOf(u, v));
    const fit = await calibrate(boards, { ...PLATE, corners });
    expect(fit.plate).toBeNull();
    expect(errorOf(camera, fit.calibration)).toBeLessThan(0.1);
  });

  it("measures a counterbore's rim, not the bolt that lies deep within it", async () => {
    const straight = new Pinhole({ k1: 0, k2: 0 });
    const bolted = await straight.photograph("bolted.jpg", straight.bed, (xMm, yMm, pixelMm) => {
      const [x, y] = [xMm, yMm].map((at) => at - 113 * Math.sign(at));
      const within = (radiusMm, fromMm) => Math.max(0, Math.min(1, 0.5 + (radiusMm - fromMm) / pixelMm));
      const fromBolt = Math.hypot(x, y - 1.5);
      return 150 - 110 * within(10, Math.hypot(x, y)) + 130 * within(6, fromBolt) - 120 * within(4, fromBolt);
    });
    const fit = await calibrate([bolted], { ...PLATE, lens: false });
    expect(errorOf(straight, fit.calibration)).toBeLessThan(0.1);
  });

  it("asks for boards, unless told to take the lens as perfect", async () => {
    await expect(calibrate([plate, boards[0]], PLATE)).rejects.toThrow(/at least 3 .* there is 1.*--no-lens/);
    const fit = await calibrate([plate], { ...PLATE, lens: false });
    expect(fit.notes[0]).toMatch(/perfect/);
    expect(errorOf(camera, fit.calibration)).toBeGreaterThan(1);
  });

  it("refuses to go without the plate, or with a plate of another shape", async () => {
    await expect(calibrate(boards.slice(0, 3), PLATE)).rejects.toThrow(/four holes.*--corners/);
    await expect(calibrate([plate], { ...PLATE, bedMm: [400, 200], lens: false })).rejects.toThrow(
      /--bed-mm/,
    );
  });

  it("refuses boards that all lie in one place", async () => {
    const photos = [plate];
    for (const file of "abc")
      photos.push(await camera.board(file, { place: [0.02 * photos.length, 0], pitchMm: 9 }));
    await expect(calibrate(photos, PLATE)).rejects.toThrow(/uncertain by .* mm.*corners and edges/);
  });

  it("refuses boards that no lens can explain", async () => {
    const bent = await camera.boards(4, { bow: 0.25 });
    await expect(calibrate([plate, ...bent], PLATE)).rejects.toThrow(/No lens fits.*flat, stiff board/);
  });
});

describe("calibrateFolder", () => {
  it("sorts photos by content, names what it skips, and overwrites only by force", async () => {
    const photos = join(folder, "photos");
    await mkdir(join(photos, "more"), { recursive: true });
    const files = {
      ...Object.fromEntries(boards.map(({ bytes }, at) => [`plate ${at}.JPG`, bytes])),
      "more/board.jpg": plate.bytes,
      "repeat.jpg": boards[0].bytes,
      "bent.jpg": (await camera.board("", { place: [0, 0.1], bow: 0.08 })).bytes,
      "other-board.jpg": (await camera.board("", { place: [0, 0], side: 9 })).bytes,
      "small.jpg": (await new Pinhole({ width: 200, height: 150 }).plate()).bytes,
      "cut.jpg": plate.bytes.subarray(0, 3000),
      "notes.txt": "Monday",
    };
    for (const [file, bytes] of Object.entries(files)) await writeFile(join(photos, file), bytes);

    const out = join(photos, "camera.yaml");
    const report = await calibrateFolder(photos, { ...PLATE, out });
    expect(Object.fromEntries(report.skipped.map(({ file, reason }) => [file, reason]))).toEqual({
      "bent.jpg": expect.stringMatching(/bent or moved/),
      "cut.jpg": expect.stringMatching(/^it cannot be read/),
      "other-board.jpg": expect.stringMatching(/9×9, not 7×7/),
      "repeat.jpg": expect.stringMatching(/not moved since plate 0/),
      "small.jpg": expect.stringMatching(/200×150 .* 640×480/),
    });
    expect(report.plate.files).toEqual([join("more", "board.jpg")]);
    expect(report.lens.residualMm).toBeCloseTo(report.lens.residualPx * report.mmPerPx);
    expect(await readCalibration(out)).toEqual({ ...report.calibration, bedMm: PLATE.bedMm });
    expect(errorOf(camera, report.calibration)).toBeLessThan(0.1);
    expect((await readGreyImage(report.picture)).width).toBeGreaterThan(2000);

    await writeFile(out, "mine");
    await expect(calibrateFolder(photos, { ...PLATE, out })).rejects.toThrow(/exists.*--force/);
    expect(await readFile(out, "utf8")).toBe("mine");
    const again = await calibrateFolder(join(photos, "more"), { ...PLATE, out, force: true, lens: false });
    expect(await readCalibration(out)).toMatchObject(again.calibration);
  });
});

describe("readCalibration", () => {
  it("reads a machine profile's camera, and names the line of a mistake", async () => {
    const file = join(folder, "machine.json");
    await writeFile(file, JSON.stringify(MACHINES.jsj100));
    expect(await readCalibration(file)).toEqual({
      ...MACHINES.jsj100.camera,
      bedMm: [250, 250],
      recoatDirection: "+x",
    });
    await writeFile(file, "widthPx: 640\nheightPx: 480\ncorners: [[0, 0], [640, 0], [640, 480]]\n");
    await expect(readCalibration(file)).rejects.toThrow(/machine.json:3: .*4 items/);
  });
});

it("lets inspect see the bed through the calibrated lens", async () => {
  const [frame, calibration] = [join(folder, "frame.jpg"), join(folder, "camera.json")];
  const found = (await calibrate([plate, ...boards], PLATE)).calibration;
  await writeFile(frame, plate.bytes);
  await writeFile(calibration, JSON.stringify(found));
  const beds = [];
  const segmenter = await loadSegmenter();
  const model = { name: "spy", segment: (bed, phase) => (beds.push(bed), segmenter.segment(bed, phase)) };
  await inspectFolder(frame, { phase: "recoat", bedMm: 250, recoatAxis: "x", calibration, model });
  const grid = { width: beds[0].width, height: beds[0].height, mmPerPx: 250 / beds[0].width };
  const expected = new Rectifier(found, grid).rectify(await plate.read());
  expect(Buffer.compare(beds[0].data, expected.data)).toBe(0);

  await writeFile(calibration, JSON.stringify(MACHINES.jsj100.camera));
  await expect(
    inspectFolder(frame, { phase: "recoat", bedMm: 250, recoatAxis: "x", calibration, model }),
  ).rejects.toThrow("frames of 3088×2064 pixels, and these have 640×480");
});
