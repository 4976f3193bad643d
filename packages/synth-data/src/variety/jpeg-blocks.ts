import { createRequire } from "node:module";
import type { GreyImage } from "@bedtwin/scene";
import type * as NapiImage from "@napi-rs/image";

/** Loses what JPEG of this quality loses. sharp would do, but training draws its frames synchronously. */
export function addJpegBlocks({ width, height, data }: GreyImage, quality: number): void {
  const { Transformer }: typeof NapiImage = createRequire(import.meta.url)("@napi-rs/image");
  const pgm = Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]);
  const decoded = new Transformer(new Transformer(pgm).jpegSync(quality)).rawPixelsSync();
  const channels = decoded.length / data.length;
  for (let at = 0; at < data.length; at++) data[at] = decoded[channels * at];
}
