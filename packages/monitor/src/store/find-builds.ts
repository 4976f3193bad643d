import { InputError } from "@bedtwin/scene";
import { PRESETS } from "../decide/policy/presets.ts";
import { periodOf } from "./period.ts";
import type { StoredBuild } from "./records.ts";
import type { Store } from "./store.ts";

/** All that is given must hold. Dates are as people type them, and are held against a build's start. */
export interface BuildQuery {
  /** Some of the job's name. */
  job?: string;
  date?: string;
  since?: string;
  until?: string;
  /** A part's id, or some of its name. */
  part?: string;
  /** The kind of one of its incidents. With `part`, that must have touched the part. */
  kind?: string;
}

/** The build that a user means by an id, a job's name or `latest`. Of several with one name, it is the newest. */
export function resolveBuild(store: Store, typed: string): StoredBuild {
  const text = fold(typed);
  const [newest] = store.builds({ limit: 1 });
  const build =
    (/^[1-9]\d*$/.test(text) ? store.build(Number(text)) : undefined) ??
    (text === "latest" ? newest : store.builds().find(({ job }) => fold(job.name) === text));
  if (build) return build;
  const next = newest
    ? 'Give an id or a job\'s name from "bedtwin builds", or "latest"'
    : "It has none; name another with --store";
  throw new InputError(
    "no-such-build",
    `There is no build ${JSON.stringify(typed)} in ${store.folder}. ${next}.`,
  );
}

/** Newest first. Text is compared here and not in SQL, whose LIKE has wildcards and knows only ASCII's cases. */
export function searchBuilds(
  store: Store,
  { job = "", date, since, until, part, kind }: BuildQuery,
): StoredBuild[] {
  const kinds = Object.keys(PRESETS.default.rules);
  if (kind !== undefined && !kinds.includes(fold(kind)))
    throw new InputError(
      "bad-kind",
      `${JSON.stringify(kind)} is no kind of incident. Give one of ${kinds.join(", ")}.`,
    );
  const starts = [date, since].flatMap((text) => (text === undefined ? [] : periodOf(text).fromMs));
  const ends = [date, until].flatMap((text) => (text === undefined ? [] : periodOf(text).toMs));
  const [fromMs, toMs] = [Math.max(...starts), Math.min(...ends)];
  return store.builds().filter((build) => {
    const startedMs = Date.parse(build.startedAt);
    if (startedMs < fromMs || startedMs >= toMs || !fold(build.job.name).includes(fold(job))) return false;
    const ids = part === undefined ? undefined : partIds(build, fold(part));
    if (kind === undefined) return !ids || ids.length > 0;
    return store
      .incidents(build.id)
      .some(
        (incident) => incident.kind === fold(kind) && (!ids || ids.some((id) => incident.parts.includes(id))),
      );
  });
}

/** A number is an id or a whole name, or part 1 would find parts 10 to 19 as well. */
function partIds({ job }: StoredBuild, text: string): number[] {
  const isNumber = /^\d+$/.test(text);
  return job.parts
    .filter(({ id, name }) => (isNumber ? id === Number(text) || name === text : fold(name).includes(text)))
    .map(({ id }) => id);
}

function fold(text: string): string {
  return text.trim().normalize().toLowerCase();
}
