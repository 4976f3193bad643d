export const MAX_IMAGE_PIXELS = 100_000_000;
export const MAX_SIDE_PX = 16_384;
