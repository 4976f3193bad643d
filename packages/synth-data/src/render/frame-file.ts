import {
  decodeFrame,
  encodeFrame,
  encodeGrey,
  type Frame,
  type Machine,
  type Rectifier,
} from "@bedtwin/scene";

/** A raw frame keeps the camera's depth or its JPEG. A rectified one is what a monitor makes of that. */
export async function fileOf(
  frame: Frame,
  machine: Machine,
  rectifier?: Rectifier,
): Promise<{ extension: string; bytes: Uint8Array }> {
  const sent = await encodeFrame(frame, machine.look.sensor);
  if (!rectifier && sent.format === "jpeg") return { extension: "jpg", bytes: sent.data };
  const image = rectifier
    ? rectifier.rectify(await decodeFrame(sent))
    : { ...frame.image, data: frame.samples ?? frame.image.data };
  return { extension: "png", bytes: await encodeGrey(image, "png") };
}
