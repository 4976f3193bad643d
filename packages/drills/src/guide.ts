import { BedtwinError, type Look, type Phase } from "@bedtwin/scene";
import type { Guide, GuideEntry } from "./api.ts";
import { signOf, trainingPlate } from "./drill-file.ts";
import { DrillPlate } from "./drill-plate.ts";
import type { DrillFault } from "./drill-schema.ts";
import { findExampleCase } from "./example-case.ts";
import { OperatorScreen } from "./operator-screen.ts";

type Page = Omit<GuideEntry, "id" | "sign" | "still"> & {
  /** The phase in which a healthy bed is shown. */
  healthyPhase?: Phase;
  /** The layers that its picture may be of, if not any. */
  layers?: [number, number];
  /** How the machine of a `variant` looks, given the usual one's look. */
  restyle?(usual: Look): Partial<Look>;
  fault?: Pick<DrillFault, "kind"> & Record<string, unknown>;
};

type Name = GuideEntry["names"][number];
const peregrine = (name: string): Name => ({ name, source: "Peregrine" });

const PAGES: Page[] = [
  {
    look: "After a recoat, even powder with no trace of the parts. Its grain changes with every stroke.",
    cause: "The blade has laid a full layer over metal that lies level.",
    remedy: "Nothing. Learn this picture, because you will compare every other with it.",
    names: [],
  },
  {
    healthyPhase: "exposure",
    // In some layers the stripes all reflect the lamp alike, and cannot be told apart.
    layers: [24, 24],
    look: "After exposure, metal fills the plan's outlines. It has parallel scan stripes, which turn in each layer and make it brighter or darker. A few sparks lie on the powder downwind.",
    cause: "The laser melts each part in stripes, and every melt throws some sparks.",
    remedy:
      "Nothing. Scan stripes stay inside the parts. Hopping ripples also run across the powder between them.",
    names: [],
  },
  {
    variant: "with soot shadows",
    restyle: ({ sootShadows }) => ({
      sootShadows: { ...sootShadows, afterRecoat: 0.25, lengthMm: 9, dragMm: 8, blurMm: 0.7 },
      ghosts: { contrast: 0.025, outline: -0.02, glints: 0.06 },
    }),
    look: "After a recoat, smooth dark shadows lie downwind of each buried part, whose outline shows faintly. The grain goes on through them.",
    cause: "Every layer leaves soot beside the parts, and on some machines it shows through the next layer.",
    remedy: "Nothing, unless they grow. A short feed has a ragged edge, and leaves metal bare.",
    names: [peregrine("Soot")],
  },
  {
    variant: "with dark parts",
    healthyPhase: "exposure",
    restyle: ({ melt }) => ({
      melt: { ...melt, tones: [0.3, 0.4, 1], skinTones: [1.1, 1.1, 0.4], skinMm: 1.5 },
    }),
    look: "After exposure, some parts are darker than the powder, or dark inside a bright skin. Each still fills its outline.",
    cause:
      "Smooth metal mirrors the lamp away from the camera, and skin and core are melted with different settings.",
    remedy: "Nothing. Debris lies on fresh powder after a recoat, and follows no outline of the plan.",
    names: [],
  },
  {
    fault: { kind: "warp", part: 5, umPerLayer: 7, sizeMm: 18, towardsDeg: 200 },
    look: "A thin dark lip with a few glints shows through fresh powder, at an edge or a corner of a part. It grows from layer to layer.",
    cause:
      "Stress curls the part upwards: an overhang without support, a long thin wall, or too much energy.",
    remedy:
      "Exclude the part before it reaches the blade. If it has already cut a streak, replace the blade too.",
    names: [{ name: "Super-high fused layer" }, peregrine("Super-Elevation")],
  },
  {
    fault: { kind: "streak", widthMm: 1.5 },
    look: "A straight line along the stroke, in the same place in every layer.",
    cause: "A nick in the blade, often cut by lifted metal, or a grain that the blade drags along.",
    remedy:
      "Replace the blade if the line crosses a part, and look for what cut it. A recoat only draws it again.",
    names: [{ name: "Squeegee or scraper stripe" }, peregrine("Recoater Streaking")],
  },
  {
    fault: { kind: "hopping", atMm: 55, lengthMm: 45, heightUm: 50 },
    look: "Ripples across the stroke, over the whole width of the bed. They fade as the blade moves on.",
    cause: "The blade bounces, because it has struck a part or its guide is worn.",
    remedy:
      "Look for lifted metal where the ripples start, and exclude that part. If they spoil every part, abort.",
    names: [{ name: "Strip pile, collision stripe" }, peregrine("Recoater Hopping")],
  },
  {
    fault: { kind: "short-feed", dose: 0.7, forLayers: 2 },
    look: "The end of the stroke keeps its old powder, behind a ragged edge. Parts there stay uncovered.",
    cause:
      "Too low a dose for the area that is melted, an empty hopper, or damp powder that blocks the feeder.",
    remedy: "Recoat before the laser fires. If it comes again, raise the dose and check the supply.",
    names: [{ name: "Insufficient powder" }, peregrine("Incomplete Spreading")],
  },
  {
    fault: { kind: "debris", sizeMm: 5 },
    look: "A dark lump with a shadow, lying on the fresh powder.",
    cause: "Caked powder falls off the recoater, or the blade tears a piece off a part.",
    remedy:
      "Recoat to sweep it away, as nothing melts beneath it. If it is metal, find the part that it came from.",
    names: [{ name: "Lumpy pile" }, peregrine("Debris")],
  },
  {
    fault: { kind: "anomaly", sizeMm: 24, heightUm: 700 },
    look: "A hollow, a heap or a crack in the fresh powder that matches none of the other defects.",
    cause:
      "Something has disturbed the powder behind the blade, such as a gust of gas or a part that has sprung loose.",
    remedy:
      "Recoat before the laser fires. If it returns in the same place, pause and inspect the part beneath.",
    names: [],
  },
  {
    fault: { kind: "spatter", part: 4, sizeMm: 18, strength: 1 },
    look: "After exposure, a dark plume on the powder, downwind of a part. The next recoat covers it.",
    cause: "The gas flow is too weak to carry soot and droplets off the bed.",
    remedy: "Check the gas flow and the filter. The build can go on meanwhile.",
    names: [peregrine("Spatter")],
  },
  {
    fault: { kind: "drift", part: 6, mmPerLayer: 0.2, towardsDeg: 30 },
    look: "After exposure, metal lies outside the plan's outline, or is missing within it.",
    cause: "The part has bent or broken loose, the scanner has drifted, or there was no powder to melt.",
    remedy:
      "If one part is off, exclude it. If all are off by the same amount, check the camera's mount first.",
    names: [{ name: "Geometric deviation" }, peregrine("Misprint")],
  },
  {
    fault: { kind: "fogging-window", strength: 0.9, growthLayers: 1 },
    look: "Powder and metal fade alike, a little more in each layer. No recoat changes it.",
    cause: "Condensate from the melt settles on the camera's window.",
    remedy: "Keep building, and have the window cleaned. Check the gas flow if it fogs quickly.",
    names: [],
  },
  {
    fault: { kind: "lost-focus", blurMm: 1.2 },
    look: "Edges are soft and the powder's grain is gone, at the usual brightness.",
    cause: "The lens has slipped.",
    remedy: "Keep building, and refocus. Small defects cannot be seen until then.",
    names: [],
  },
  {
    fault: { kind: "dead-lamp", strength: 0.8 },
    look: "The whole frame is dark, from one layer to the next.",
    cause: "A lamp has failed or dimmed.",
    remedy: "Keep building. Lengthen the camera's exposure until the lamp is replaced.",
    names: [],
  },
  {
    fault: { kind: "recoater-in-view", atMm: 90 },
    look: "A broad band with straight edges hides the bed, across the stroke.",
    cause: "The camera fired before the recoater had left the bed.",
    remedy: "Keep building. If it happens again, check the camera's trigger.",
    names: [],
  },
];

const SEED = 3;

/** Each sign with a picture of it, which the simulator builds and photographs on the training plate. */
export async function drawGuide(): Promise<Guide> {
  const scenario = await trainingPlate();
  const plateWith = (changes?: Partial<Look>, layers: [number, number] = [10, 30]): Promise<DrillPlate> => {
    const machine = { ...scenario.machine, look: { ...scenario.machine.look, ...changes } };
    return DrillPlate.create({ scenario: { ...scenario, machine }, layers });
  };
  const usual = await plateWith();
  const screen = new OperatorScreen(usual.plan);
  const entries: GuideEntry[] = [];
  for (const { fault, healthyPhase, restyle, layers, ...text } of PAGES) {
    const plate = restyle || layers ? await plateWith(restyle?.(scenario.machine.look), layers) : usual;
    const subject = { faults: fault ? [{ afterLayers: 0, ...fault }] : [] };
    const sign = signOf(subject);
    const example = findExampleCase(plate, screen, subject, SEED, healthyPhase);
    if (!example) throw new BedtwinError("no-example", `The simulator could not draw ${sign}.`);
    const id = `${sign} ${text.variant ?? (healthyPhase ? `after ${healthyPhase}` : "")}`
      .trim()
      .replaceAll(" ", "-");
    entries.push({ id, sign, ...text, still: await screen.labelledFrame(example.simulation, example.beds) });
  }
  return { ...usual.bed, entries };
}
