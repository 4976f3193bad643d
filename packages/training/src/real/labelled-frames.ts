import { basename, dirname, relative, resolve, sep } from "node:path";
import {
  type BedView,
  type BuildJob,
  type FrameSettings,
  ignoredZones,
  knownBed,
  missingPhase,
  MissingSettingsError,
  newJob,
  parsePath,
  readSettings,
  showsChamber,
  viewOf,
  zoneCover,
} from "@bedtwin/monitor";
import {
  type GreyImage,
  InputError,
  paintSpans,
  type Phase,
  plural,
  readGreyImage,
  type Size,
  type Spans,
  SURFACE_DEFECTS,
  toSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { thinOut } from "../fit/measure/statistics.ts";
import type { FolderFlags } from "../fit/sample.ts";
import { viewInName } from "./exported-names.ts";
import { type ClassMap, classesOf, type LabelClass } from "./labels/classes.ts";
import type { LabelledImage, Mark } from "./labels/format.ts";
import { aroundZones, byView, defectsIn, mostFramesOf, type RealFrames } from "./real-frames.ts";

/** Each size of frame has its look fitted, which takes seconds. */
const MOST_VIEWS = 6;

/** A rectified label covers a pixel from this grey on. It is under half, so that thin lines stay whole. */
const COVERED = 85;

interface Camera {
  job: BuildJob;
  view: BedView;
  showsChamber: boolean;
  ignored: Spans;
  cover(bed: GreyImage): GreyImage;
}

/** Reads frames from all through a labelled set, and lays them and their labels on the bed. */
export async function readLabelledFrames(
  all: readonly LabelledImage[],
  classes: ClassMap,
  flags: FolderFlags,
  note: (text: string) => void,
): Promise<RealFrames[]> {
  const settings = await readSettings({ ...flags, model: undefined });
  const phases = phasesOf(all, settings);
  const chosen = thinOut(all, mostFramesOf(await readGreyImage(all[0].path, settings.bits)));
  if (chosen.length < all.length) note(`Reading ${chosen.length} of ${all.length} labelled frames.`);
  const read = [];
  for (const labelled of chosen) {
    const image = await readGreyImage(labelled.path, settings.bits);
    read.push({ labelled, image, marks: await labelled.marks(image) });
  }
  const everyMark = read.flatMap(({ marks }) => marks);
  const ours = classesOf(
    everyMark.map(({ name }) => name),
    classes,
  );
  const isOutlined = (label: LabelClass): boolean => {
    const own = everyMark.filter(({ name }) => ours.get(name) === label);
    const boxes = own.filter(({ isBox }) => isBox).length;
    if (boxes > 0)
      note(`${label} has ${plural(boxes, "box", "boxes")} for outlines, so it is not learnt or scored.`);
    return own.length > 0 && boxes === 0;
  };
  const [hasParts, hasSupports] = [isOutlined("part"), isOutlined("support")];
  if (!SURFACE_DEFECTS.some((kind) => [...ours.values()].includes(kind)))
    note("The labels mark no defect, so these frames are taken as healthy.");

  const cameras = new Map<string, Camera>();
  const frames = read.map(({ labelled, image, marks }) => {
    const name = basename(labelled.path);
    const key = JSON.stringify([image.width, image.height, viewInName(name)]);
    if (!cameras.has(key)) cameras.set(key, cameraOf(name, image, settings));
    if (cameras.size > MOST_VIEWS) {
      const problem = `The labelled frames have more than ${MOST_VIEWS} sizes`;
      throw new InputError("bad-labels", `${problem}. Give whole frames, as the camera takes them.`);
    }
    const { job, view, cover, ...camera } = cameras.get(key)!;
    const { grid, recoatDirection } = job;
    const phase = phases.get(labelled)!;
    const spansOf = (label: LabelClass): Spans =>
      onBed(
        marks.filter((mark) => ours.get(mark.name) === label),
        view,
      );
    const frame = {
      name,
      bed: cover(view.bedOf(image)),
      defects: SURFACE_DEFECTS.flatMap((kind) => defectsIn(kind, spansOf(kind), grid)),
      metal: hasParts && phase === "exposure" ? spansOf("part") : undefined,
      supports: hasSupports && phase === "exposure" ? spansOf("support") : undefined,
      ignored: uniteSpans([camera.ignored, spansOf("ignore")]),
      isForTesting: labelled.isForTesting,
    };
    return [{ phase, grid, recoatDirection, showsChamber: camera.showsChamber }, frame] as const;
  });
  return byView(frames);
}

/** As for any frames, a stated phase beats the names unless they tell two apart. It names every missing setting at once. */
function phasesOf(images: readonly LabelledImage[], settings: FrameSettings): Map<LabelledImage, Phase> {
  const named = images.map(({ path }) => {
    const home = resolve(dirname(path), "..", "..");
    return parsePath(relative(home, path).replaceAll(sep, "/"), []).phase;
  });
  const tellsApart = named.includes("recoat") && named.includes("exposure");
  const isExported = images.map(({ path }) => viewInName(basename(path)) !== undefined);
  const phases = named.map((phase, at) =>
    tellsApart || isExported[at] ? (phase ?? settings.phase) : (settings.phase ?? phase),
  );
  const unknown = images[phases.indexOf(undefined)];
  const missing = [
    ...(unknown ? [missingPhase(basename(unknown.path))] : []),
    ...(isExported.includes(false) ? knownBed(settings).missing : []),
  ];
  if (missing.length > 0) throw new MissingSettingsError(missing);
  return new Map(images.map((image, at) => [image, phases[at]!]));
}

function cameraOf(name: string, { width, height }: Size, stated: FrameSettings): Camera {
  const exported = viewInName(name);
  const described = { name, settings: exported ?? stated, recorded: {} };
  const job = newJob("", described, { width, height });
  const zones = ignoredZones(job);
  return {
    job,
    view: viewOf(described, { width, height }),
    showsChamber: exported?.showsChamber ?? showsChamber({ settings: stated, isBedOnly: false }),
    ignored: aroundZones(zones, job.grid),
    cover: zones ? zoneCover(zones, job.grid) : (bed) => bed,
  };
}

function onBed(marks: readonly Mark[], view: BedView): Spans {
  if (marks.length === 0) return new Uint16Array();
  const { width, height } = view.frame;
  const data = new Uint8Array(width * height);
  for (const { spans } of marks) paintSpans(spans, data, width, 255);
  const bed = view.bedOf({ width, height, data });
  return toSpans(
    bed.data.map((grey) => +(grey >= COVERED)),
    bed.width,
  );
}
