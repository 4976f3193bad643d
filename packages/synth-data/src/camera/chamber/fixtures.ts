import { bedToImage, clamp, rawMmPerPx } from "@bedtwin/scene";
import { Random } from "../../random.ts";
import { BOLT_INSET_MM, BOLT_RADIUS_MM } from "../blemishes.ts";
import { Pattern } from "../texture.ts";
import { type ChamberView, distanceBeyondPowder, locatorOf } from "./powder-edge.ts";

/** A piece of hardware: a box with rounded corners, which lies along the powder's edge. */
interface Fixture {
  x: number;
  y: number;
  /** A unit vector along its length. */
  alongX: number;
  alongY: number;
  halfLength: number;
  halfWidth: number;
  cornerMm: number;
  /** Its brightness beside the powder's, by the place along and across it, and the distance from its outline. */
  shade: (along: number, across: number, insideMm: number) => number;
}

type Shape = Omit<Fixture, "x" | "y" | "alongX" | "alongY">;

/** On a smaller bed, the plate's bolts are smaller too. */
const SMALL_BED_MM = 100;

/** A fixture darkens what is this close to it. */
const SHADOW_MM = 1.5;

/**
 * Visits each pixel of the raw frame that a bolt, nozzle, block, slot or open hole changes. The pixel's light is to be
 * multiplied by `shadow`, and then a share `cover` of it replaced by `brightness` times the powder's.
 */
export function forEachFixturePixel(
  view: ChamberView,
  visit: (column: number, row: number, cover: number, brightness: number, shadow: number) => void,
): void {
  const { camera, bedMm } = view;
  const [toImage, locate, place] = [bedToImage(camera), locatorOf(view), new Float64Array(2)];
  const edgeMm = 1.3 * rawMmPerPx(view);
  for (const { x, y, alongX, alongY, halfLength, halfWidth, cornerMm, shade } of fixturesOf(view)) {
    const [columns, rows]: number[][] = [[], []];
    for (const along of [-halfLength - SHADOW_MM, 0, halfLength + SHADOW_MM]) {
      for (const across of [-halfWidth - SHADOW_MM, halfWidth + SHADOW_MM]) {
        const [cornerX, cornerY] = [
          x + along * alongX - across * alongY,
          y + along * alongY + across * alongX,
        ];
        toImage(cornerX / bedMm[0] + 0.5, cornerY / bedMm[1] + 0.5, place);
        columns.push(place[0]);
        rows.push(place[1]);
      }
    }
    const [left, right] = rangeOf(columns, camera.widthPx);
    const [top, bottom] = rangeOf(rows, camera.heightPx);
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        locate(column, row, place);
        const along = (place[0] - x) * alongX + (place[1] - y) * alongY;
        const across = (place[1] - y) * alongX - (place[0] - x) * alongY;
        const u = Math.abs(along) - halfLength + cornerMm;
        const v = Math.abs(across) - halfWidth + cornerMm;
        const outMm = (u > 0 && v > 0 ? Math.sqrt(u * u + v * v) : Math.max(u, v)) - cornerMm;
        if (!(outMm < SHADOW_MM)) continue;
        const cover = clamp(0.5 - outMm / edgeMm, 0, 1);
        const shadow = 1 - 0.25 * (1 - Math.max(0, outMm) / SHADOW_MM) ** 2;
        visit(column, row, cover, cover > 0 ? Math.max(0.02, shade(along, across, -outMm)) : 1, shadow);
      }
    }
  }
}

function rangeOf(places: number[], size: number): [number, number] {
  return [clamp(Math.floor(Math.min(...places)), 0, size), clamp(Math.ceil(Math.max(...places)), 0, size)];
}

function fixturesOf(view: ChamberView): Fixture[] {
  const { hardware, openHoles, pattern } = view.chamber;
  const beyond = distanceBeyondPowder(view);
  const fixtures = Array.from({ length: hardware }, (_, index): Fixture[] => {
    const random = new Random(pattern, "hardware", index);
    const shape = random.pick([bolt, bolt, nozzle, block, block, rail, slot])(random);
    // Walks out from the bed's centre to the powder's edge, and a little further.
    const heading = random.between(0, 2 * Math.PI);
    const outMm = shape.halfWidth * random.between(0.2, 1.3) + random.logBetween(0.5, 25) - 0.5;
    let [x, y] = [0, 0];
    for (let step = 0; step < 12; step++) {
      const short = outMm - beyond(x, y);
      [x, y] = [x + short * Math.cos(heading), y + short * Math.sin(heading)];
    }
    const normal = Math.atan2(beyond(x, y + 1) - beyond(x, y - 1), beyond(x + 1, y) - beyond(x - 1, y));
    const turn = normal + Math.PI / 2;
    const placed = { ...shape, x, y, alongX: Math.cos(turn), alongY: Math.sin(turn) };
    const copies = shape.halfLength < 7 && random.chance(0.5) ? random.integer(2, 6) : 1;
    const pitch = shape.halfLength * random.between(3, 9);
    return Array.from({ length: copies }, (__, copy) => ({
      ...placed,
      x: x + copy * pitch * placed.alongX,
      y: y + copy * pitch * placed.alongY,
    }));
  }).flat();
  return openHoles ? [...fixtures, ...holesOf(view)] : fixtures;
}

/** The counterbores at the plate's corners. */
function holesOf({ bedMm, chamber }: ChamberView): Fixture[] {
  const random = new Random(chamber.pattern, "open-holes");
  const scale = Math.min(1, bedMm[0] / SMALL_BED_MM);
  const radius = scale * BOLT_RADIUS_MM * random.between(0.45, 1.1);
  const [floor, wall, lit] = [random.logBetween(0.08, 0.8), random.between(0.3, 1), random.between(0, 7)];
  const head = random.chance(0.5) ? bolt(random, 0.7 * radius).shade : undefined;
  const shade: Shape["shade"] = (along, across, insideMm) => {
    const facing = (along * Math.cos(lit) + across * Math.sin(lit)) / radius;
    if (insideMm < 0.3 * radius) return (0.5 + floor / 2) * (1 + wall * facing);
    return head ? head(along, across, insideMm - 0.3 * radius) : floor * (1 + 0.5 * facing);
  };
  const insetMm =
    (scale * BOLT_INSET_MM) / 1.5 + 0.3 * Math.min(chamber.cornerMm, bedMm[0] / 2, bedMm[1] / 2);
  const shape = { alongX: 1, alongY: 0, halfLength: radius, halfWidth: radius, cornerMm: radius, shade };
  return [-1, 1].flatMap((right) =>
    [-1, 1].map((down) => ({
      ...shape,
      x: right * (bedMm[0] / 2 - insetMm),
      y: down * (bedMm[1] / 2 - insetMm),
    })),
  );
}

/** A round head with a hexagonal socket. */
function bolt(random: Random, radius = random.logBetween(1.5, 6.5)): Shape {
  const [steel, socket, lit] = [random.logBetween(0.25, 1.8), random.between(0, 0.6), random.between(0, 7)];
  const shade: Shape["shade"] = (along, across, insideMm) => {
    const [u, v] = [Math.abs(along), Math.abs(across)];
    if (Math.max(v, 0.87 * u + 0.5 * v) < socket * radius) return 0.2 * steel;
    const facing = (along * Math.cos(lit) + across * Math.sin(lit)) / radius;
    return steel * (1 + facing * (insideMm < 0.25 * radius ? 1.1 : 0.25));
  };
  return { halfLength: radius, halfWidth: radius, cornerMm: radius, shade };
}

/** A gas inlet, with rows of holes or a comb of vanes. */
function nozzle(random: Random): Shape {
  const body = rail(random);
  const halfWidth = random.between(3, 14);
  const [pitch, open] = [random.logBetween(1.4, 7), random.between(0.25, 0.42)];
  const [vanes, dark, marginMm] = [random.chance(0.35), random.between(0.05, 0.4), random.between(0.5, 2.5)];
  const shade: Shape["shade"] = (along, across, insideMm) => {
    const line = Math.floor(across / pitch);
    const u = along / pitch + (vanes ? 0 : line / 2);
    const fromHole = Math.hypot(u - Math.floor(u) - 0.5, vanes ? 0 : across / pitch - line - 0.5);
    const hole = insideMm < marginMm ? 0 : clamp(0.5 + 3 * pitch * (open - fromHole), 0, 1);
    return body.shade(along, across, insideMm) * (1 - hole * (1 - dark));
  };
  return { ...body, halfWidth, shade };
}

/** Machined steel or a black housing, with a bevel. */
function block(random: Random): Shape {
  const [halfLength, halfWidth] = [random.logBetween(3, 30), random.logBetween(2.5, 16)];
  const [steel, bevelMm] = [random.logBetween(0.08, 2), random.between(0.3, 2)];
  const [slope, bevel, rough] = [
    random.between(-0.6, 0.6),
    random.between(-1, 1),
    random.logBetween(0.02, 0.3),
  ];
  const marks = new Pattern(random.logBetween(0.6, 6), random);
  const shade: Shape["shade"] = (along, across, insideMm) => {
    const lit = insideMm < bevelMm ? bevel * Math.sign(along / halfLength + across / halfWidth) : 0;
    const mark = rough * marks.at(Math.floor(4 * along), Math.floor(4 * across));
    return steel * Math.exp((slope * along) / halfLength + 1.3 * lit + mark);
  };
  return { halfLength, halfWidth, cornerMm: Math.min(halfLength, halfWidth) * random.next() ** 2, shade };
}

/** A long polished bar, which mirrors the lamps in streaks. */
function rail(random: Random): Shape {
  const [halfLength, halfWidth] = [random.logBetween(15, 150), random.logBetween(0.8, 9)];
  const [steel, shine, brushing] = [
    random.logBetween(0.3, 1.6),
    random.between(0.1, 0.7),
    random.between(0, 0.5),
  ];
  const [streaks, lines] = [new Pattern(8, random), new Pattern(random.logBetween(1, 6), random)];
  const perMm = random.logBetween(1, 5);
  const shade: Shape["shade"] = (along, across, insideMm) => {
    const streak = shine * streaks.at(Math.floor(perMm * along), Math.floor(across));
    return (
      steel * Math.exp(streak + brushing * lines.at(0, Math.floor(6 * across))) * (insideMm < 0.4 ? 0.5 : 1)
    );
  };
  return { halfLength, halfWidth, cornerMm: 0.5, shade };
}

/** The opening that takes the spare powder. */
function slot(random: Random): Shape {
  const [halfLength, halfWidth] = [random.logBetween(10, 120), random.logBetween(1.5, 14)];
  const [depth, wallMm] = [random.logBetween(0.02, 0.25), random.logBetween(0.3, 4)];
  const shade: Shape["shade"] = (_along, across, insideMm) =>
    depth + (across > 0 ? 0.6 : 0.25) * Math.max(0, 1 - insideMm / wallMm);
  return { halfLength, halfWidth, cornerMm: halfWidth * random.next(), shade };
}
