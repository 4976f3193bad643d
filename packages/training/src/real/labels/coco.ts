import { countPixels, measureSpans, type Size, type Spans, toSpans } from "@bedtwin/scene";
import { z } from "zod";
import { LABEL_CLASSES } from "./classes.ts";
import { checkPairing, FrameIndex, isTestSplit, readText, stepsOf } from "./files.ts";
import { badLabels, type LabelFormat, type LabelledImage, type Mark } from "./format.ts";
import { fillBox, fillPolygons, polygonsOf } from "./shapes.ts";

const id = z.union([z.number(), z.string()]).transform(String);
const polygon = z
  .array(z.number())
  .refine(({ length }) => length % 2 === 0, "needs an x and a y for each point");
const runLengths = z.object({
  size: z.tuple([z.int(), z.int()]),
  counts: z.union([z.string(), z.array(z.int())]),
});
const annotationSchema = z.object({
  image_id: id,
  category_id: id,
  bbox: z.array(z.number()).nullish(),
  segmentation: z.union([z.array(polygon), polygon.transform((one) => [one]), runLengths]).nullish(),
  // `iscrowd` is not read, as CVAT sets it on every mask that was drawn with a brush.
  attributes: z.object({ rotation: z.number().optional(), visible: z.unknown().optional() }).catch({}),
});
const fileSchema = z.object({
  images: z.array(
    z.object({ id, file_name: z.string(), width: z.number().nullish(), height: z.number().nullish() }),
  ),
  categories: z.array(z.object({ id, name: id })),
  annotations: z.array(annotationSchema),
});
type Annotation = z.output<typeof annotationSchema>;

export const coco: LabelFormat = {
  async read({ labels, images, stepsTo }, note) {
    const frames = new FrameIndex(images);
    const found = new Map<string, LabelledImage>();
    const strays: string[] = [];
    let isCoco = false;
    for (const file of labels.filter((path) => /\.json$/i.test(path))) {
      const data = await readCoco(file);
      if (!data) continue;
      isCoco = true;
      const names = new Map(data.categories.map((category) => [category.id, category.name]));
      const byImage = new Map(data.images.map((image): [string, Annotation[]] => [image.id, []]));
      if (byImage.size < data.images.length)
        throw badLabels(`${file} gives two images one id. Export it again.`);
      for (const annotation of data.annotations) {
        const { image_id: image, category_id: category } = annotation;
        const lacks = !byImage.has(image) ? `image ${image}` : !names.has(category) && `category ${category}`;
        if (lacks)
          throw badLabels(`${file} has an annotation of ${lacks}, which it does not list. Export it again.`);
        byImage.get(image)!.push(annotation);
      }
      const subset = stepsTo(file).map((step) => step.replace(/^instances_/, ""));
      for (const image of data.images) {
        const path = frames.find([...subset, ...stepsOf(image.file_name)]);
        if (path === undefined) {
          strays.push(image.file_name);
          continue;
        }
        const earlier = found.get(path);
        const marks = async (size: Size): Promise<Mark[]> => {
          checkSize(
            file,
            path,
            { width: image.width || size.width, height: image.height || size.height },
            size,
          );
          const own = byImage.get(image.id)!.map((each) => ({
            name: each.attributes.visible === false ? "ignore" : names.get(each.category_id)!,
            ...shapeOf(each, size, file, path),
          }));
          return [...((await earlier?.marks(size)) ?? []), ...own];
        };
        found.set(path, { path, isForTesting: isTestSplit(subset), marks });
      }
    }
    if (!isCoco) return undefined;
    checkPairing(found.size, strays, note);
    return [...found.values()];
  },

  async write(frames) {
    const images = frames.map(({ name, size: { width, height } }, at) => ({
      id: at + 1,
      file_name: `${name}.png`,
      width,
      height,
    }));
    const annotations = frames
      .flatMap(({ size, objects }, at) =>
        objects.map(({ label, spans }) => {
          const [[left, front], [right, back]] = measureSpans(spans, { ...size, mmPerPx: 1 }).box;
          return {
            image_id: at + 1,
            category_id: LABEL_CLASSES.indexOf(label),
            iscrowd: 0,
            bbox: [left, size.height - back, right - left, back - front],
            area: countPixels(spans),
            segmentation: polygonsOf(spans).map((ring) => ring.map((px) => Number(px.toFixed(1)))),
          };
        }),
      )
      .map((annotation, at) => ({ id: at + 1, ...annotation }));
    const categories = LABEL_CLASSES.map((name, at) => ({ id: at, name, supercategory: "" })).slice(1);
    return {
      "annotations/instances_default.json": JSON.stringify({
        info: {},
        licenses: [],
        categories,
        images,
        annotations,
      }),
      ...Object.fromEntries(frames.map(({ name, png }) => [`images/default/${name}.png`, png])),
    };
  },
};

/** Undefined for JSON of another kind. */
async function readCoco(file: string): Promise<z.output<typeof fileSchema> | undefined> {
  const text = await readText(file);
  if (!/"(file_name|category_id|supercategory)"\s*:/.test(text)) return undefined;
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw badLabels(`${file} is cut short, or is not JSON. Export it again.`);
  }
  if (!/"(images|annotations|categories|category_id)"\s*:/.test(text)) return undefined;
  const { data, error } = fileSchema.safeParse(json);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw badLabels(
    `${file} is not a COCO file of instances (${path.join(".") || "at its start"}: ${message}).`,
  );
}

function shapeOf(
  { segmentation, bbox, attributes }: Annotation,
  size: Size,
  file: string,
  frame: string,
): Omit<Mark, "name"> {
  if (segmentation && "counts" in segmentation) {
    checkSize(file, frame, { height: segmentation.size[0], width: segmentation.size[1] }, size);
    const spans = decodeRunLengths(segmentation.counts, size);
    if (spans) return { spans };
    throw badLabels(`${file} has run lengths that do not fill ${frame}. Export it again.`);
  }
  const spans = fillPolygons(segmentation ?? [], size);
  if (spans.length > 0) return { spans };
  if (bbox?.length === 4)
    return { spans: fillBox(bbox, size, attributes.rotation), isBox: !segmentation?.flat().length };
  throw badLabels(
    `${file} has an annotation of ${frame} with no mask, polygon or box. Draw it or delete it.`,
  );
}

function checkSize(file: string, frame: string, stated: Size, size: Size): void {
  if (stated.width === size.width && stated.height === size.height) return;
  const sizes = `${stated.width}×${stated.height} pixels, but ${frame} has ${size.width}×${size.height}`;
  throw badLabels(`${file} has labels for ${sizes}. Give the frames that were labelled.`);
}

/** They go down the columns, and start with a run of 0. Undefined unless they fill the frame. */
function decodeRunLengths(written: string | number[], { width, height }: Size): Spans | undefined {
  const counts = typeof written === "string" ? unpackCounts(written) : written;
  if (counts.some((count) => count < 0) || counts.reduce((sum, count) => sum + count, 0) !== width * height)
    return undefined;
  const pixels = new Uint8Array(width * height);
  for (let run = 0, place = 0; run < counts.length; place += counts[run++])
    for (let at = place; run % 2 === 1 && at < place + counts[run]; at++)
      pixels[(at % height) * width + Math.floor(at / height)] = 1;
  return toSpans(pixels, width);
}

/** Five bits to a character, the lowest first, and a sixth if more follow. From the fourth on, a count is a difference. */
function unpackCounts(text: string): number[] {
  const counts: number[] = [];
  for (let at = 0, value = 0, unit = 1; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    value += (digit & 31) * unit;
    unit *= 32;
    if (digit & 32) continue;
    counts.push(value - (digit & 16 ? unit : 0) + (counts.length > 2 ? counts.at(-2)! : 0));
    [value, unit] = [0, 1];
  }
  return counts;
}
