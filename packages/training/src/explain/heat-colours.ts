/** For equal steps of heat, coolest first. They grow lighter, so that their order shows in grey too. */
export const HEAT_COLOURS = ["#4b0c6b", "#781c6d", "#a52c60", "#cf4446", "#ed6925", "#fb9b06", "#f7d13d"];

/** From 1 for the first colour. The step below it is 0, and is left clear. */
export function heatStep(heat: number): number {
  return (heat * (HEAT_COLOURS.length + 1)) >> 8;
}
