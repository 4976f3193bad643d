import {
  InputError,
  LINK_CUES,
  LINK_FAULT_KINDS,
  type LinkFault,
  type LinkSpec,
  PHASES,
} from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";

const DAY_S = 86_400;
/** Enough that a client which asks again a few times does not always get the frame. */
const MOST_CORRUPT_READS = 5;

/** A scenario's faults of the link, with the random ones drawn from its seed. `layerCount` is that of the whole plan. */
export function linkFaultsOf(
  { seed, link = [] }: { seed: number; link?: LinkSpec[] },
  layerCount: number,
): LinkFault[] {
  let drawn = 0;
  return link.flatMap((spec, index) => {
    const [first, last] =
      spec.kind === "random" ? (spec.layers ?? [1, layerCount]) : [spec.layer, spec.layer];
    if (first > layerCount) {
      throw new InputError(
        "bad-fault",
        `link[${index}] starts at layer ${first}, and the build has ${layerCount}; choose an earlier layer`,
      );
    }
    if (spec.kind !== "random") return spec;
    return Array.from({ length: spec.count }, () => {
      const random = new Random(seed, "link", ++drawn);
      return draw(spec, random.integer(first, Math.min(last, layerCount)), random);
    });
  });
}

function draw(
  { kinds = LINK_FAULT_KINDS, maxSeconds }: Extract<LinkSpec, { kind: "random" }>,
  layer: number,
  random: Random,
): LinkFault {
  const moment = { layer, phase: random.pick(PHASES) };
  const kind = random.pick(kinds);
  const on = random.pick(LINK_CUES);
  switch (kind) {
    case "dropped-connection":
      return { kind, ...moment, on };
    case "restart":
    case "delay":
    case "bad-status":
      return { kind, ...moment, on, seconds: random.logBetween(maxSeconds / 20, maxSeconds) };
    case "lost-frame":
    case "repeated-frame":
      return { kind, ...moment };
    case "corrupt-frame":
      return { kind, ...moment, times: random.integer(1, MOST_CORRUPT_READS) };
    case "clock-jump":
      return { kind, ...moment, seconds: Math.round(random.between(-DAY_S, DAY_S)) };
  }
}
