// Reviews wait in the tab's storage until the server has answered, so neither a reload nor an outage loses one.
import type { Review } from "@bedtwin/monitor";
import type { SignedReviewRequest } from "../../server/review/api.ts";
import { NoAnswerError, post, randomKey } from "../data/request.ts";
import { StoredValue } from "../data/stored-value.ts";
import { pollNow } from "../data/use-task.ts";

const RETRY_MS = 1000;

interface Unsent {
  buildId: number;
  request: SignedReviewRequest;
}

/** Oldest first, which is the order in which they are sent. */
export const unsentReviews = new StoredValue<Unsent[]>(sessionStorage, "unsent-reviews", []);
/** The last that the server refused. */
export const refusedReview = new StoredValue<(Unsent & { reason: string }) | undefined>(
  sessionStorage,
  "refused-review",
  undefined,
);

const callbacks = new Map<string | undefined, ((undone?: Review) => void) | undefined>();
let isSending = false;

export function queueReview({ buildId, request }: Unsent, onStored?: (undone?: Review) => void): void {
  const key = randomKey();
  callbacks.set(key, onStored);
  refusedReview.set(undefined);
  unsentReviews.set([...unsentReviews.get(), { buildId, request: { ...request, key } }]);
  void sendReviews();
}

export async function sendReviews(): Promise<void> {
  if (isSending) return;
  isSending = true;
  for (let next; (next = unsentReviews.get().at(0));) {
    const { buildId, request } = next;
    try {
      const { undone } = await post<{ undone?: Review }>(`review/${buildId}`, request);
      callbacks.get(request.key)?.(undone);
    } catch (error) {
      if (error instanceof NoAnswerError) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        continue;
      }
      refusedReview.set({ ...next, reason: (error as Error).message });
    }
    callbacks.delete(request.key);
    // It counts as unsent until the page shows what came of it.
    if (unsentReviews.get().length === 1) await pollNow();
    unsentReviews.set(unsentReviews.get().slice(1));
  }
  isSending = false;
}
