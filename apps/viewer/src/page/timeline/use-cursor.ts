import { useEffect, useEffectEvent, useState } from "react";
import type { BuildProgress } from "../../server/api.ts";
import { clamp } from "../clamp.ts";
import type { ViewSettings, SettingsControls } from "../settings/settings.ts";

/** In layers a second. */
export const SPEEDS = [1, 2, 5, 10, 25, 50, 100, 250];
const USUAL_SPEED = 10;
const SHORTEST_TICK_MS = 40;

/** The layer that every view shows, and the ways to move it. */
export interface Cursor {
  layer: number;
  isFollowing: boolean;
  isPlaying: boolean;
  speed: number;
  /** The nearest of the stops below and above. */
  previous?: number;
  next?: number;
  go(layer: number | undefined): void;
  /** Goes to a layer with the whole frame in view, since its finding may lie anywhere. */
  showFinding(layer: number | undefined): void;
  follow(): void;
  togglePlay(): void;
  shiftSpeed(steps: number): void;
}

/** `stops` are the layers in which something begins. */
export function useCursor(
  progress: BuildProgress,
  { settings, change }: SettingsControls,
  stops: number[],
): Cursor {
  const { state, firstLayer, lastLayer, lastExposedLayer } = progress;
  const { layer: held, speed = USUAL_SPEED } = settings;
  const [isPlaying, setPlaying] = useState(false);
  // While building, whole layers are followed, so that the frame does not flick between its two phases.
  const newest =
    state === "building" && lastExposedLayer > 0 ? Math.max(lastExposedLayer, lastLayer - 1) : lastLayer;
  const layer = held === undefined ? newest : clamp(held, firstLayer, lastLayer);

  const follow = (): void => {
    setPlaying(false);
    change({ layer: undefined });
  };
  const advance = useEffectEvent((layers: number) =>
    layer + layers < newest ? change({ layer: layer + layers }) : follow(),
  );
  useEffect(() => {
    if (!isPlaying) return;
    const layers = Math.ceil((speed * SHORTEST_TICK_MS) / 1000);
    const timer = setInterval(() => advance(layers), (1000 * layers) / speed);
    return () => clearInterval(timer);
  }, [isPlaying, speed]);

  const go = (to: number | undefined, also: ViewSettings = {}): void => {
    if (to === undefined || lastLayer === 0) return;
    setPlaying(false);
    change({ ...also, layer: clamp(to, firstLayer, lastLayer) });
  };
  const sorted = stops.toSorted((a, b) => a - b);
  return {
    layer,
    isFollowing: held === undefined,
    isPlaying,
    speed,
    previous: sorted.findLast((stop) => stop < layer),
    next: sorted.find((stop) => stop > layer),
    go: (to) => go(to),
    showFinding: (to) => go(to, { zoom: undefined }),
    follow,
    togglePlay() {
      if (!isPlaying && layer >= newest) change({ layer: firstLayer });
      setPlaying(!isPlaying);
    },
    shiftSpeed(steps) {
      const present = SPEEDS.findLastIndex((each) => each <= speed);
      change({ speed: SPEEDS[clamp(present + steps, 0, SPEEDS.length - 1)] });
    },
  };
}
