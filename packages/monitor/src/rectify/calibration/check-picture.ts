import { bedToImage, type GreyImage, loadSharp, Rectifier } from "@bedtwin/scene";
import type { CalibrationFit } from "./calibrate.ts";
import { type ImagePoint, project } from "./geometry.ts";
import type { PlateSpec } from "./plate.ts";

const PANEL_PX = 900;
const GAP_PX = 12;
const TITLE_PX = 36;
const GRID_MM = 25;
const [BLUE, ORANGE] = ["#56b4e9", "#ffb000"];

/** A PNG of one photo with the bed's outline and every dot that was used, beside that photo rectified. */
export async function drawCheckPicture(
  fit: CalibrationFit,
  { bedMm, holeInsetMm }: PlateSpec,
): Promise<Uint8Array> {
  const { calibration, lens, plate } = fit;
  const photo = await fit.example.read();
  const scale = PANEL_PX / photo.height;
  const photoPx = Math.round(photo.width * scale);
  const pxPerMm = PANEL_PX / bedMm[1];
  const grid = { width: Math.round(bedMm[0] * pxPerMm), height: PANEL_PX, mmPerPx: 1 / pxPerMm };
  const bedLeft = photoPx + 2 * GAP_PX;
  const [width, height] = [bedLeft + grid.width + GAP_PX, TITLE_PX + PANEL_PX + GAP_PX];

  const toImage = bedToImage(calibration);
  const inPhoto = ([x, y]: ImagePoint): ImagePoint => [GAP_PX + x * scale, TITLE_PX + y * scale];
  const views = [
    ([x, y]: ImagePoint): ImagePoint => inPhoto(project(toImage, [x / bedMm[0], y / bedMm[1]])),
    ([x, y]: ImagePoint): ImagePoint => [bedLeft + x * pxPerMm, TITLE_PX + y * pxPerMm],
  ];
  const curve = (placeAt: (share: number) => ImagePoint, style: string): string[] =>
    views.map(
      (view) =>
        `<polyline ${style} points="${Array.from({ length: 49 }, (_, at) => view(placeAt(at / 48))).join(" ")}"/>`,
    );
  const line = (axis: number, atMm: number, style: string): string[] =>
    curve(
      (share) => (axis === 0 ? [atMm, share * bedMm[1]] : [share * bedMm[0], bedMm[1] - atMm]),
      `stroke="${BLUE}" ${style}`,
    );
  const lines = [0, 1].flatMap((axis) => [
    ...Array.from({ length: Math.floor(bedMm[axis] / GRID_MM) }, (_, at) =>
      line(axis, (at + 1) * GRID_MM, 'opacity="0.35"'),
    ),
    ...[0, bedMm[axis]].map((atMm) => line(axis, atMm, 'stroke-width="1.5"')),
  ]);
  // The rings lie outside the rims, which stay in sight.
  const ringMm = 1.25 * (plate?.radiusMm ?? 0);
  const [xs, ys] = holeInsetMm.map((insetMm, axis) => (plate ? [insetMm, bedMm[axis] - insetMm] : []));
  const rings = xs.flatMap((x) =>
    ys.map((y) =>
      curve(
        (share) => [x + ringMm * Math.cos(2 * Math.PI * share), y + ringMm * Math.sin(2 * Math.PI * share)],
        `stroke="${ORANGE}" stroke-width="1.5"`,
      ),
    ),
  );
  const dots = (lens?.boards ?? []).flatMap((board) =>
    board.dots.map(
      ({ disc }) => `<circle r="2" fill="${ORANGE}" transform="translate(${inPhoto(disc.centre)})"/>`,
    ),
  );
  const titles = [
    [GAP_PX, `The bed as found${lens ? `, and the ${dots.length} dots that the lens was fitted to` : ""}`],
    [
      bedLeft,
      `Rectified, front at the bottom, with a ${GRID_MM} mm grid${plate ? ". Each hole should be centred in its ring" : ""}`,
    ],
  ].map(
    ([x, text]) =>
      `<text x="${x}" y="24" fill="white" font-family="sans-serif" font-size="16">${text}</text>`,
  );
  const marks = [lines, rings, dots, titles].flat(2).join("");

  const sharp = await loadSharp();
  // Chambers are lit for powder, so a bare plate's far corners are nearly black.
  const lifted = Uint8Array.from({ length: 256 }, (_, grey) => 255 * (grey / 255) ** 0.6);
  const panel = (image: GreyImage, widthPx: number): Promise<Buffer> =>
    sharp(
      image.data.map((grey) => lifted[grey]),
      { raw: { width: image.width, height: image.height, channels: 1 } },
    )
      .resize(widthPx, PANEL_PX, { fit: "fill" })
      .png({ compressionLevel: 0 })
      .toBuffer();
  return sharp({ create: { width, height, channels: 3, background: "#202428" } })
    .composite([
      { input: await panel(photo, photoPx), left: GAP_PX, top: TITLE_PX },
      {
        input: await panel(new Rectifier(calibration, grid).rectify(photo), grid.width),
        left: bedLeft,
        top: TITLE_PX,
      },
      {
        input: Buffer.from(
          `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" fill="none">${marks}</svg>`,
        ),
      },
    ])
    .png({ compressionLevel: 3 })
    .toBuffer();
}
