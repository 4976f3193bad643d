import { clamp } from "../clamp.ts";

/** The point in the middle, as shares of the picture's width and height, and how many times it is enlarged. */
export type Zoom = [x: number, y: number, times: number];

export interface PictureSize {
  width: number;
  height: number;
}

/** The part of a picture that is in view, in the picture's pixels. */
export interface ZoomWindow extends PictureSize {
  left: number;
  top: number;
  /** The size of one pixel of the screen. */
  unit: number;
}

const MAX_TIMES = 40;

/** With no zoom, the whole picture just fits. No zoom leaves the picture's edge further in than it must. */
export function zoomWindowOf(
  picture: PictureSize,
  screen: PictureSize,
  [x, y, times]: Zoom = [0.5, 0.5, 1],
): ZoomWindow {
  const unit = Math.max(picture.width / screen.width, picture.height / screen.height) / times;
  const [width, height] = [screen.width * unit, screen.height * unit];
  const start = (share: number, seen: number, whole: number): number =>
    seen >= whole ? (whole - seen) / 2 : clamp(share * whole - seen / 2, 0, whole - seen);
  return { left: start(x, width, picture.width), top: start(y, height, picture.height), width, height, unit };
}

/** Enlarges by a factor, while a point of the screen, given from its middle, stays over the same pixel. */
export function zoomBy(
  picture: PictureSize,
  screen: PictureSize,
  zoom: Zoom | undefined,
  factor: number,
  [x, y] = [0, 0],
): Zoom | undefined {
  const before = zoom?.[2] ?? 1;
  const times = Math.min(before * factor, MAX_TIMES);
  if (times <= 1.001) return undefined;
  const pull = 1 - before / times;
  return [...centreAfter(picture, zoomWindowOf(picture, screen, zoom), [x * pull, y * pull]), times];
}

/** Where the middle of a window lies once it has moved by some pixels of the screen. */
export function centreAfter(
  picture: PictureSize,
  { left, top, width, height, unit }: ZoomWindow,
  [x, y]: number[],
): [number, number] {
  return [
    clamp((left + width / 2 + x * unit) / picture.width, 0, 1),
    clamp((top + height / 2 + y * unit) / picture.height, 0, 1),
  ];
}

/** Shows a box of the picture, with some room around it. */
export function zoomOnto(
  { width, height }: PictureSize,
  [left, top, right, bottom]: number[],
): Zoom | undefined {
  const times = Math.min(0.55 / Math.max((right - left) / width, (bottom - top) / height), 6);
  return times > 1 ? [(left + right) / 2 / width, (top + bottom) / 2 / height, times] : undefined;
}
