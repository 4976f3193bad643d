import type { GradedEvent } from "../../server/api.ts";
import type { LayerSpan } from "./layer-span.ts";

/** About so many fit side by side on the narrowest track. */
const BADGES_A_TRACK = 42;
const STEPS = [1, 2, 3];

/** How many widths left of its event each badge stands. Misses get room first, and some may get none. */
export function placeBadges(events: GradedEvent[], { bottom, top }: LayerSpan): Map<GradedEvent, number> {
  const width = (top - bottom) / BADGES_A_TRACK;
  const steps = new Map<GradedEvent, number>();
  const taken: number[] = [];
  for (const event of events.toSorted((a, b) => Number(b.grade === "miss") - Number(a.grade === "miss"))) {
    const placeOf = (step: number): number => event.firstLayer / width - step;
    const free = STEPS.find((step) => taken.every((other) => Math.abs(other - placeOf(step)) > 0.9));
    if (free === undefined) continue;
    steps.set(event, free);
    taken.push(placeOf(free));
  }
  return steps;
}
