/** The layer that a typed number means. Thousands may be set apart, and a fraction is dropped. */
export function parseLayer(typed: string): number | undefined {
  const whole = /^(\d{1,3}(?:[ ,]\d{3})+|\d+)(?:[.,]\d*)?$/.exec(typed.trim())?.[1];
  return whole === undefined ? undefined : Number(whole.replaceAll(/\D/g, ""));
}
