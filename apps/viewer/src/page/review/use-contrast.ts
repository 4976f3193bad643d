import { useQuery } from "@tanstack/react-query";
import { useId } from "react";

const SAMPLE_PX = 32;
const GAIN = 4;

/** A CSS filter that spreads the greys around the median of one region of a picture, given as shares of its size. */
export function useContrast(url: string | undefined, region: number[] = [0, 0, 1, 1]): string | undefined {
  const { data } = useQuery({
    queryKey: [useId(), url, region],
    enabled: url !== undefined,
    placeholderData: (before) => before,
    queryFn: () => medianGrey(url!, region),
  });
  return url && data !== undefined ? `brightness(${128 / Math.max(1, data)}) contrast(${GAIN})` : undefined;
}

async function medianGrey(url: string, [left, top, right, bottom]: number[]): Promise<number> {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  const { width, height } = image;
  const context = new OffscreenCanvas(SAMPLE_PX, SAMPLE_PX).getContext("2d", { willReadFrequently: true })!;
  const source = [left * width, top * height, (right - left) * width, (bottom - top) * height] as const;
  context.drawImage(image, ...source, 0, 0, SAMPLE_PX, SAMPLE_PX);
  const greys = context.getImageData(0, 0, SAMPLE_PX, SAMPLE_PX).data.filter((_, at) => at % 4 === 0);
  return greys.sort()[greys.length >> 1];
}
