import { NAMED_DEFECTS, PHASES } from "@bedtwin/scene";
import { CHANGE_CHANNELS } from "./graph/change.ts";
import { DEFECT_CHANNELS, defectChannel } from "./networks/architecture.ts";
import { BLOCK_PX } from "./networks/bedtwin.ts";

/** The logit of an output that has learnt nothing yet. */
const NEVER = -6;

/**
 * The constants of a model file, as today's network has them. A `bedtwin` network that was saved without the frame
 * before and the outputs for anomalies, the chamber and supports gets them, with weights that change no score.
 */
export function withNewPorts(constants: Record<string, Float32Array>): Record<string, Float32Array> {
  const { "defects.weight": oldWeight, "defects.bias": oldBias, "entry.bias": entry } = constants;
  if (oldBias?.length !== PHASES.length * NAMED_DEFECTS.length) return constants;
  const inputs = oldWeight.length / oldBias.length;
  const [weight, bias] = [
    new Float32Array(inputs * DEFECT_CHANNELS),
    new Float32Array(DEFECT_CHANNELS).fill(NEVER),
  ];
  PHASES.flatMap((phase) => NAMED_DEFECTS.map((kind) => defectChannel(phase, kind))).forEach(
    (channel, old) => {
      weight.set(oldWeight.subarray(old * inputs, (old + 1) * inputs), channel * inputs);
      bias[channel] = oldBias[old];
    },
  );
  return {
    ...constants,
    "defects.weight": weight,
    "defects.bias": bias,
    "change.weight": new Float32Array(entry.length * CHANGE_CHANNELS * BLOCK_PX ** 2),
    "change.bias": new Float32Array(entry.length),
  };
}
