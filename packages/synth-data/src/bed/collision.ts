import { countPixels, firstPixel, measureSpans, type Spans, SpanWriter, splitSpans } from "@bedtwin/scene";
import { Random } from "../random.ts";
import type { Anchorage } from "./anchorage.ts";
import type { Bed } from "./bed.ts";
import type { Blade } from "./blade.ts";
import { forEachRun, whereBetween } from "./masks.ts";
import type { Part } from "./part.ts";
import type { Stroke } from "./stroke.ts";
import { Material } from "./surface.ts";

/** A section smaller than this snaps. */
const WEAK_MM2 = 30;
/** Metal that passes this near an old nick runs through it, and cuts no new one. */
const NICK_SPACING_MM = 4;

/** The highest point of one part under the blade. */
interface Contact {
  part: Part;
  /** The part's pixels that stand above the blade's plane. */
  spans: Spans;
  lane: number;
  step: number;
  standsUm: number;
  random: Random;
}

/** Metal that stands above the new powder: it shows, then wears the blade, then is hit. */
export class Collisions {
  /** How hard the last stroke ran into metal: 0 for not at all, and 1 or more for a collision. */
  load = 0;
  readonly #bed: Bed;
  readonly #blade: Blade;
  readonly #anchorage: Anchorage;
  readonly #parts: ReadonlyMap<number, Part>;
  readonly #seed: number;

  constructor(bed: Bed, blade: Blade, anchorage: Anchorage, parts: ReadonlyMap<number, Part>, seed: number) {
    this.#bed = bed;
    this.#blade = blade;
    this.#anchorage = anchorage;
    this.#parts = parts;
    this.#seed = seed;
  }

  /** Runs the blade into whatever stands in its way, before any powder is laid. Returns whether it jammed. */
  strike(stroke: Stroke, dropUm: number): boolean {
    const { touchUm, hitUm, jamUm } = this.#blade.clearance;
    let jammed = false;
    this.load = 0;
    for (const contact of this.#contacts(stroke)) {
      if (contact.standsUm < touchUm) continue;
      this.load = Math.max(this.load, contact.standsUm / hitUm);
      const hit = contact.standsUm >= hitUm;
      if (this.#blade.soft) this.#nick(stroke, contact);
      if (hit || !this.#blade.soft) this.#jolt(stroke, contact, hit);
      if (!hit) continue;
      const { part, spans } = contact;
      this.#bed.mark({ key: `collision/${part.id}`, kind: "collision", cause: "warp", part: part.id, spans });
      if (part.hits === 0 && part.demand.isSlender) this.#bend(stroke, contact, dropUm);
      else if (this.#tears(part)) this.#tear(stroke, contact, dropUm);
      else if (contact.standsUm >= jamUm) jammed = true;
      else if (part.hits === 0) this.#shed(stroke, contact, contact.random.between(1.5, 3));
      part.hits++;
    }
    return jammed;
  }

  /** Labels the metal that still shows once the powder is down. */
  markRaised(): void {
    const { disturbed, material, grid } = this.#bed;
    for (const [part, spans] of this.#byPart(
      whereBetween(disturbed, grid.width, material, Material.raised, Material.raised),
    )) {
      this.#bed.mark({ key: `super-elevation/${part}`, kind: "super-elevation", cause: "warp", part, spans });
    }
  }

  #contacts({ lanes, layer, attempt }: Stroke): Contact[] {
    const { disturbed, metalUm, peakUm, planeUm, grid } = this.#bed;
    if (peakUm <= planeUm) return [];
    return [...this.#byPart(whereBetween(disturbed, grid.width, metalUm, planeUm + 1))].map(([id, spans]) => {
      let peak = firstPixel(spans, grid.width);
      forEachRun(spans, grid.width, (first, end) => {
        for (let index = first; index < end; index++) if (metalUm[index] > metalUm[peak]) peak = index;
      });
      const [column, row] = [peak % grid.width, Math.floor(peak / grid.width)];
      return {
        part: this.#parts.get(id)!,
        spans,
        lane: lanes.laneAt(column, row) + 0.5,
        step: lanes.stepAt(column, row),
        standsUm: metalUm[peak] - planeUm,
        random: new Random(this.#seed, "contact", id, layer, attempt),
      };
    });
  }

  #byPart(spans: Spans): Map<number, Spans> {
    const { owner, grid } = this.#bed;
    const writer = new SpanWriter();
    forEachRun(spans, grid.width, (first, end, row) => {
      for (let index = first; index < end; index++) {
        writer.add(row, index - row * grid.width, index - row * grid.width + 1, owner[index]);
      }
    });
    return splitSpans(writer.finish());
  }

  #nick({ layer, attempt }: Stroke, { part, lane, random }: Contact): void {
    const { nicks } = this.#blade;
    if (nicks.some((nick) => Math.abs(nick.lane - lane) * this.#bed.grid.mmPerPx < NICK_SPACING_MM)) return;
    nicks.push({
      key: `nick/${part.id}/${layer}/${attempt}`,
      cause: "warp",
      part: part.id,
      lane,
      widthMm: random.between(0.9, 1.8),
      heightUm: random.between(60, 90),
    });
  }

  #jolt(stroke: Stroke, { part, step, standsUm, random }: Contact, hit: boolean): void {
    stroke.hop(
      { key: `jolt/${part.id}`, cause: hit ? "collision" : "warp", part: part.id },
      {
        fromStep: step,
        lengthMm: random.between(12, 20) + standsUm / 20,
        periodMm: random.between(3.5, 4.5),
        heightUm: Math.min(60, 20 + standsUm / 8),
      },
    );
  }

  #tears(part: Part): boolean {
    const areaMm2 = countPixels(part.section) * this.#bed.grid.mmPerPx ** 2;
    return part.fragile || part.demand.isSlender || areaMm2 < WEAK_MM2;
  }

  /** The top folds over downstream, and later layers are built on it there. */
  #bend({ lanes }: Stroke, contact: Contact, dropUm: number): void {
    const distanceMm = contact.random.between(7, 9);
    contact.part.shove([lanes.heading[0] * distanceMm, lanes.heading[1] * distanceMm], "collision");
    this.#flatten(contact, dropUm);
  }

  #tear(stroke: Stroke, contact: Contact, dropUm: number): void {
    const { areaMm2 } = measureSpans(contact.spans, this.#bed.grid);
    this.#flatten(contact, dropUm);
    contact.part.builtMm3 -= (areaMm2 * contact.standsUm) / 1000;
    this.#shed(stroke, contact, Math.min(8, Math.max(2, Math.sqrt(areaMm2))));
  }

  /** Takes away what stood above the blade. The part's lift starts again from nothing. */
  #flatten({ part, spans }: Contact, dropUm: number): void {
    const { metalUm, heightUm, planeUm, grid } = this.#bed;
    forEachRun(spans, grid.width, (first, end) => {
      metalUm.fill(planeUm, first, end);
      // Heights still count from the last stroke's plane.
      heightUm.fill(dropUm, first, end);
    });
    forEachRun(part.section, grid.width, (first, end) => this.#anchorage.liftUm.fill(0, first, end));
  }

  /** A piece breaks off and ploughs a groove until the blade rides over it. */
  #shed(stroke: Stroke, { part, lane, step, random }: Contact, sizeMm: number): void {
    const { lanes, layer, attempt } = stroke;
    const toStep = step + (lanes.steps - step) * random.between(0.2, 0.8);
    const origin = { key: `piece/${part.id}/${layer}/${attempt}`, cause: "collision", part: part.id };
    stroke.streak(origin, { lane, widthMm: sizeMm / 2, heightUm: -50, fromStep: step, toStep });
    stroke.lumps.push({ ...origin, at: lanes.point(lane, toStep), sizeMm, heightUm: 150 * sizeMm });
  }
}
