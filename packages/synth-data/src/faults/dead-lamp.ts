import { InputError } from "@bedtwin/scene";
import { z } from "zod";
import { defineFault, faultLayersOf, timingFields } from "./fault.ts";

/** A lamp fails, or dims. The camera keeps its exposure. */
export const deadLamp = defineFault({
  schema: z.strictObject({
    kind: z.literal("dead-lamp"),
    ...timingFields,
    lamp: z.int().min(1).optional().describe("Which of the machine's lamps, counted from 1"),
    strength: z.number().min(0).max(1).default(1).describe("The share of its light that is lost"),
  }),
  create(spec, context) {
    const { name, machine } = context.plan;
    const count = machine.look.light.lamps.length;
    const lamp = spec.lamp ?? context.draw("lamp").integer(1, count);
    if (lamp > count) {
      const choice = count === 1 ? "it has only lamp 1" : `give one from 1 to ${count}`;
      throw new InputError("no-such-lamp", `${name}: ${machine.name} has no lamp ${lamp} to fail; ${choice}`);
    }
    return {
      layers: faultLayersOf(spec, context, Infinity),
      beforePhotograph(camera) {
        camera.lampPower[lamp - 1] *= 1 - spec.strength;
        camera.faults.push({ ...context.origin, kind: spec.kind });
      },
    };
  },
});
