import { basename } from "node:path";
import { InputError } from "@bedtwin/scene";
import type { RecordedJob } from "../recorded-job.ts";
import { numberedReferences, orRefusal } from "../references.ts";
import { type FrameSettings, knownBed } from "../settings.ts";
import type { PeregrineFile } from "./peregrine-file.ts";

/** The file's frames are rectified and have their own part ids, so settings about either do not apply. */
export function peregrineJob(path: string, file: PeregrineFile, given: FrameSettings): RecordedJob {
  const { bedMm, recoatAxis, layerUm, bedShape, ignore, origins } = given;
  const settings = { bedMm, recoatAxis, layerUm, bedShape, ignore, origins, layerCount: file.layers.at(-1) };
  const recorded = {
    bedMm: file.bedMm,
    recoatDirection: file.recoatDirection,
    layerUm: file.layerUm,
    origins: { phase: "file" } as const,
  };
  const name = basename(path);
  const hasParts = file.has(file.layers[0], "reference");
  return {
    name: file.name,
    key: "",
    frames: file.layers.flatMap((layer) =>
      file.phases.flatMap((phase) =>
        file.has(layer, phase) ? { name, layer, phase, attempt: 1, lamp: 1 } : [],
      ),
    ),
    phases: file.phases,
    layerStep: 1,
    settings,
    recorded,
    missing: knownBed(settings, recorded).missing,
    isBedOnly: true,
    references: hasParts
      ? numberedReferences(name, file.layers.at(-1)!, (layer) => file.reference(layer))
      : undefined,
    referenceName: ({ layer }) => (file.has(layer, "reference") ? name : undefined),
    inputs: () => [path],
    layout: async () => file.frame,
    async read({ layer, phase }) {
      const image = orRefusal(() => file.image(layer, phase));
      if (!(image instanceof InputError)) return { picture: { ...image, image, format: "grey" }, crc: 0 };
      return {
        picture: { format: "grey", width: 0, height: 0, data: new Uint8Array() },
        fault: image.message,
        crc: 0,
      };
    },
  };
}
