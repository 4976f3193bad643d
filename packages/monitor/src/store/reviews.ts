import { isDeepStrictEqual } from "node:util";
import { type Box, type DefectKind, InputError, type Moment } from "@bedtwin/scene";
import type { BuildJob, Incident } from "../result.ts";
import { FAMILY } from "./builds.ts";
import { now, type StoreDatabase } from "./connection.ts";

/** Each is x, y, x, y, … in pixels of the job's grid, and is filled by the even-odd rule. */
type Polygons = number[][];

/** What a person said about a build. It records what they were shown, since a live build or a reanalysis may show more. */
export type ReviewContent = {
  note: string;
  /** That of the request which made it, by which a copy of the request is known. */
  key?: string;
} & (
  | {
      type: "incident";
      incident: Pick<Incident, "id" | "kind" | "firstLayer" | "lastLayer" | "box">;
      /** The frame that they looked at. */
      moment: Moment;
      decision: "confirm" | "dismiss" | "relabel";
      /** What it was relabelled as. */
      kind?: DefectKind;
    }
  | { type: "part"; parts: number[]; decision: "accept" | "reject"; verdict: string }
  /** These parts of the monitor's are pieces of one part, which has this name. */
  | { type: "join"; parts: number[]; name: string }
  | { type: "missed"; moment: Moment; kind: DefectKind; polygons: Polygons; box: Box; parts: number[] }
  | { type: "metal"; moment: Moment; polygons: Polygons; isMetal: boolean }
  | { type: "zone"; polygons: Polygons }
  | { type: "undo"; review: number }
);

export type Review = ReviewContent & {
  id: number;
  /** The build or reanalysis that was in view. */
  buildId: number;
  /** ISO 8601, in UTC. */
  at: string;
  reviewer: string;
  isUndone: boolean;
};

export type ReviewOfType<Type extends Review["type"]> = Extract<Review, { type: Type }>;

const IS_UNDONE = "EXISTS (SELECT 1 FROM reviews AS later WHERE later.undoes = reviews.id)";

/** Reviews are only ever added, so any number of people can review at once. An undo is an entry too. */
export class ReviewLog {
  readonly #sql: StoreDatabase;

  constructor(sql: StoreDatabase) {
    this.#sql = sql;
  }

  /** Returns the review's id. */
  add(buildId: number, reviewer: string, content: Exclude<ReviewContent, { type: "undo" }>): number {
    return this.#sql.write(() => this.#insert(buildId, reviewer, content));
  }

  /** Takes back a review, by default this reviewer's last, and returns it. */
  undo(buildId: number, reviewer: string, id?: number, key?: string): Review {
    return this.#sql.write(() => {
      const undone = this.all(buildId).findLast(
        (each) =>
          !each.isUndone &&
          each.type !== "undo" &&
          (id === undefined ? each.reviewer === reviewer : each.id === id),
      );
      if (!undone) {
        const message =
          id === undefined
            ? `${reviewer} has nothing to undo in this build.`
            : `Review ${id} is undone already, or is not one of this build's.`;
        throw new InputError("nothing-to-undo", message);
      }
      this.#insert(buildId, reviewer, { type: "undo", review: undone.id, note: "", key });
      return undone;
    });
  }

  /** Oldest first. A build and its reanalyses share them. */
  all(buildId: number): Review[] {
    const query = `SELECT id, build_id AS buildId, at, reviewer, ${IS_UNDONE} AS undone, content
      FROM reviews WHERE build_id IN (${FAMILY}) ORDER BY id`;
    return this.#sql
      .all<{ undone: number; content: string }>(query, buildId)
      .map(({ undone, content, ...row }) => ({ ...JSON.parse(content), ...row, isUndone: undone === 1 }));
  }

  /** It changes whenever anyone adds a review to the store. */
  revision(): number {
    return this.#sql.all<{ id: number }>("SELECT coalesce(max(id), 0) AS id FROM reviews")[0].id;
  }

  /**
   * The zones that were marked in builds from this address or folder, with the same view of the same bed. A build
   * that is carried on keeps those that it began with, since its earlier layers were not judged there.
   */
  zonesFor(source: string, job: BuildJob): Polygons {
    const viewOf = ({ machine, grid, calibration }: BuildJob): unknown =>
      JSON.parse(JSON.stringify([machine, grid, calibration]));
    const query = `SELECT content, original.job FROM reviews JOIN builds ON builds.id = build_id
        JOIN builds AS original ON original.id = coalesce(builds.original_id, builds.id)
      WHERE content ->> 'type' = 'zone' AND original.source = ? AND NOT ${IS_UNDONE} ORDER BY reviews.id`;
    const marked = this.#sql
      .all<{ content: string; job: string }>(query, source)
      .filter((row) => isDeepStrictEqual(viewOf(JSON.parse(row.job)), viewOf(job)))
      .flatMap(({ content }) => JSON.parse(content).polygons);
    const begun = this.#sql
      .all<{ job: string }>("SELECT job FROM builds WHERE build = ?", job.build)
      .flatMap((row) => JSON.parse(row.job).reviewedZones ?? []);
    return [...new Map([...begun, ...marked].map((polygon) => [`${polygon}`, polygon])).values()];
  }

  #insert(buildId: number, reviewer: string, content: ReviewContent): number {
    const undoes = content.type === "undo" ? content.review : null;
    const query = "INSERT INTO reviews (build_id, at, reviewer, undoes, content) VALUES (?, ?, ?, ?, ?)";
    return this.#sql.run(query, buildId, now(), reviewer, undoes, JSON.stringify(content))!;
  }
}

/** Those of one type that have not been undone. */
export function standing<Type extends Review["type"]>(
  reviews: readonly Review[],
  type: Type,
): ReviewOfType<Type>[] {
  return reviews.filter((review): review is ReviewOfType<Type> => review.type === type && !review.isUndone);
}
