// A camera that shares no code with the product: a pinhole in space, behind a Brown-Conrady lens.
import seedrandom from "seedrandom";
import sharp from "sharp";
import { imageToBed, readGreyImage } from "@bedtwin/scene";

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** A plane's two axes after it is turned in itself, and then tipped about x and about y. */
function axesOf(turn, tipX, tipY) {
  return [turn, turn + Math.PI / 2].map((angle) => {
    const [x, y, z] = [Math.cos(angle), Math.sin(angle) * Math.cos(tipX), Math.sin(angle) * Math.sin(tipX)];
    return [x * Math.cos(tipY) + z * Math.sin(tipY), y, z * Math.cos(tipY) - x * Math.sin(tipY)];
  });
}

export class Pinhole {
  constructor(options) {
    const usual = { width: 640, height: 480, k1: -0.2, k2: 0.1, p1: 0, p2: 0, axis: [14, -9], seed: 1 };
    Object.assign(
      this,
      usual,
      { noise: 2, blurPx: 0.8, quality: 85, bedMm: [250, 250], insetMm: 12 },
      options,
    );
    this.focal = 1.4 * this.height;
    this.random = seedrandom(`${this.seed}`);
    this.bed = { origin: [4, -14, 450], axes: axesOf(0.04, -0.55, 0.06) };
    this.rays = new Float32Array(2 * this.width * this.height);
    for (let at = 0; at < this.width * this.height; at++) {
      const seenX = ((at % this.width) + 0.5 - this.width / 2 - this.axis[0]) / this.focal;
      const seenY = (Math.floor(at / this.width) + 0.5 - this.height / 2 - this.axis[1]) / this.focal;
      let [x, y] = [seenX, seenY];
      for (let step = 0; step < 9; step++) {
        const bent = this.bend(x, y);
        x += seenX - bent[0];
        y += seenY - bent[1];
      }
      this.rays[2 * at] = x;
      this.rays[2 * at + 1] = y;
    }
  }

  bend(x, y) {
    const square = x * x + y * y;
    const radial = 1 + this.k1 * square + this.k2 * square * square;
    return [
      x * radial + 2 * this.p1 * x * y + this.p2 * (square + 2 * x * x),
      y * radial + this.p1 * (square + 2 * y * y) + 2 * this.p2 * x * y,
    ];
  }

  /** The pixel that shows a place on the bed, given in shares from the back left. */
  pixelOf(u, v) {
    const { origin, axes } = this.bed;
    const [x, y, z] = origin.map(
      (at, i) => at + (u - 0.5) * this.bedMm[0] * axes[0][i] + (v - 0.5) * this.bedMm[1] * axes[1][i],
    );
    const bent = this.bend(x / z, y / z);
    return [
      this.width / 2 + this.axis[0] + this.focal * bent[0],
      this.height / 2 + this.axis[1] + this.focal * bent[1],
    ];
  }

  /** `place` is in shares of the frame from its middle. `bow` bends the board, in pitches at its edge. */
  board(file, { place, light = false, bow = 0, pitchMm = 17, side = 7 }) {
    const spread = (limit) => limit * (2 * this.random() - 1);
    const z = 420 + spread(40);
    const origin = [(place[0] * this.width * z) / this.focal, (place[1] * this.height * z) / this.focal, z];
    const [paper, ink] = light ? [35, 200] : [200, 35];
    return this.photograph(
      file,
      { origin, axes: axesOf(spread(3), spread(0.6), spread(0.6)) },
      (xMm, yMm, pixelMm) => {
        const x = xMm / pitchMm + (side - 1) / 2;
        const y = yMm / pitchMm + (side - 1) / 2 + bow * (xMm / pitchMm / 3) ** 2;
        if (Math.min(x, y) < -1 || Math.max(x, y) > side) return 90;
        const [column, row] = [x, y].map((at) => Math.max(0, Math.min(side - 1, Math.round(at))));
        const insideMm = (0.27 - Math.sqrt((x - column) ** 2 + (y - row) ** 2)) * pitchMm;
        return paper + (ink - paper) * Math.max(0, Math.min(1, 0.5 + insideMm / pixelMm));
      },
    );
  }

  /** Boards over the corners, the middle and the sides. */
  async boards(count, options = {}) {
    const places = [
      [-1, -1],
      [1, 1],
      [1, -1],
      [-1, 1],
      [0, 0],
      [0, -1],
      [0, 1],
      [-1, 0],
      [1, 0],
    ];
    const photos = [];
    for (let at = 0; at < count; at++) {
      const place = places[at % 9].map((way) => 0.27 * way + 0.04 * this.random() - 0.02);
      photos.push(await this.board(`board-${at}.jpg`, { place, light: at % 2 === 1, ...options }));
    }
    return photos;
  }

  /** Dark holes in bright steel, with a stray dowel hole. */
  plate(file = "plate.jpg") {
    const [halfX, halfY] = this.bedMm.map((side) => side / 2);
    return this.photograph(file, this.bed, (x, y, pixelMm) => {
      if (Math.abs(x) > halfX || Math.abs(y) > halfY) return 70;
      const hole = Math.sqrt(
        (Math.abs(x) - halfX + this.insetMm) ** 2 + (Math.abs(y) - halfY + this.insetMm) ** 2,
      );
      const insideMm = 7 - Math.min(hole, Math.sqrt((x - 60) ** 2 + (y + 40) ** 2));
      return 40 + (130 + 12 * Math.sin(x * 2 + y)) * Math.max(0, Math.min(1, 0.5 - insideMm / pixelMm));
    });
  }

  async photograph(file, { origin, axes }, greyAt) {
    const { width, height } = this;
    const normal = cross(...axes);
    const [depth, startX, startY] = [normal, ...axes].map((axis) => dot(origin, axis));
    const raw = { width, height, channels: 1 };
    const data = new Uint8Array(width * height);
    const ray = [0, 0, 1];
    for (let at = 0; at < data.length; at++) {
      ray[0] = this.rays[2 * at];
      ray[1] = this.rays[2 * at + 1];
      const z = depth / dot(ray, normal);
      const light = 0.85 + 0.7 * ray[0] - 0.3 * ray[1] - 0.5 * (ray[0] ** 2 + ray[1] ** 2);
      data[at] =
        light * greyAt(z * dot(ray, axes[0]) - startX, z * dot(ray, axes[1]) - startY, z / this.focal);
    }
    const blurred = await sharp(data, { raw }).blur(this.blurPx).toColourspace("b-w").raw().toBuffer();
    const noisy = Uint8ClampedArray.from(blurred);
    for (let at = 0; at < noisy.length; at++)
      noisy[at] += this.noise * 2.45 * (this.random.quick() - this.random.quick());
    const bytes = await sharp(noisy, { raw }).jpeg({ quality: this.quality }).toBuffer();
    return { file, bytes, read: () => readGreyImage(bytes) };
  }
}

/** How far a calibration puts any place on the bed from where it is. */
export function worstErrorMm(calibration, pixelOf, [widthMm, depthMm]) {
  const toBed = imageToBed(calibration);
  const out = new Float64Array(2);
  let worst = 0;
  for (let at = 0; at < 21 * 21; at++) {
    const [u, v] = [(at % 21) / 20, Math.floor(at / 21) / 20];
    toBed(...pixelOf(u, v), out);
    worst = Math.max(worst, Math.hypot((out[0] - u) * widthMm, (out[1] - v) * depthMm));
  }
  return worst;
}
