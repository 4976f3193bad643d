import { crc32 } from "node:zlib";
import { DrillResults } from "@bedtwin/drills";
import { Store } from "@bedtwin/monitor";

/** All that the library reads from a store, as JSON. Masks and pictures stand as their checksums. */
export function contentsOf(folder: string): object {
  const store = Store.existing(folder);
  const drills = new DrillResults(folder);
  try {
    const builds = store.builds().map((build) => ({
      ...build,
      setups: store.setups(build.id),
      extra: store.extra(build.id),
      incidents: store.incidents(build.id),
      operatorActions: store.operatorActions(build.id),
      reviews: store.reviews.all(build.id),
      files: store.sourceFiles.judged(build.source),
      results: [...store.wholeResults(build.id)].map((whole) => ({
        ...whole,
        pictures: store.pictures.at(build.id, whole.result),
      })),
    }));
    const attempts = drills.list().map(({ id }) => drills.find(id));
    return JSON.parse(JSON.stringify({ builds, attempts }, abridged));
  } finally {
    store.close();
  }
}

function abridged(_: string, value: unknown): unknown {
  const isBulky = ArrayBuffer.isView(value) || (typeof value === "string" && value.length > 500);
  return isBulky ? `crc ${crc32(value as Uint8Array | string)}` : value;
}
