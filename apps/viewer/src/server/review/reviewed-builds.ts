import type { Store, StoredBuild } from "@bedtwin/monitor";
import { type JudgedBuild, judgedBuild, type ReviewedBuild, reviewedBuild } from "@bedtwin/monitor/review";
import { LRUCache } from "lru-cache";

const KEPT_BUILDS = 4;
/** A live build is read again only after this many times as long as reading it took. */
const REST_FACTOR = 20;

/** Reads builds with their reviews, and keeps the last few. */
export class ReviewedBuilds {
  readonly #store: Store;
  readonly #judged = new LRUCache<string, JudgedBuild>({ max: KEPT_BUILDS });
  readonly #reviewed = new WeakMap<JudgedBuild, { revision: number; reviewed: ReviewedBuild }>();

  constructor(store: Store) {
    this.#store = store;
  }

  read(build: StoredBuild): ReviewedBuild {
    const key = JSON.stringify([build.id, build.live || [build.endedAt, build.lastLayer, build.printer]]);
    const judged = this.#judged.get(key) ?? this.#judge(build, key);
    const revision = this.#store.reviews.revision();
    if (this.#reviewed.get(judged)?.revision !== revision)
      this.#reviewed.set(judged, { revision, reviewed: reviewedBuild(this.#store, build, judged) });
    return this.#reviewed.get(judged)!.reviewed;
  }

  #judge(build: StoredBuild, key: string): JudgedBuild {
    const startMs = performance.now();
    const judged = judgedBuild(this.#store, build);
    const ttl = build.live ? Math.ceil(REST_FACTOR * (performance.now() - startMs)) : 0;
    this.#judged.set(key, judged, { ttl });
    return judged;
  }
}
