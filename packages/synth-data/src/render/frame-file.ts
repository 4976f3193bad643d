import {
  decodeFrame,
  encodeFrame,
  encodeFramePng,
  encodeGrey,
  type Frame,
  type GreyImage,
  type Machine,
  type Rectifier,
} from "@bedtwin/scene";

/** What a monitor has of a frame: 8 bits, after any JPEG, and from above if it has a rectifier. */
export async function receivedImage(
  frame: Frame,
  machine: Machine,
  rectifier?: Rectifier,
): Promise<GreyImage> {
  const image = await decodeFrame(await encodeFrame(frame, machine.look.sensor));
  return rectifier?.rectify(image) ?? image;
}

/** A raw frame keeps the camera's depth or its JPEG. A rectified one is what a monitor makes of that. */
export async function fileOf(
  frame: Frame,
  machine: Machine,
  rectifier?: Rectifier,
): Promise<{ extension: string; bytes: Uint8Array }> {
  const { sensor } = machine.look;
  if (!rectifier && sensor.jpegQuality)
    return { extension: "jpg", bytes: (await encodeFrame(frame, sensor)).data };
  if (!rectifier && frame.samples)
    return { extension: "png", bytes: await encodeGrey({ ...frame.image, data: frame.samples }, "png") };
  return { extension: "png", bytes: encodeFramePng(await receivedImage(frame, machine, rectifier)) };
}
