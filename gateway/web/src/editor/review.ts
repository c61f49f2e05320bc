import { call, callAllPages } from "../api/call";
import { urls } from "../navigation/urls";
import { navigate } from "../navigation/visits";
import { showNotice } from "../ui/notices";
import { learningText } from "./learningText";
import { text } from "./text";

/** Opens the least certain page that is not in `skipped`, or says why there is none. */
export async function reviewNext(document: string, skipped: string[] = []): Promise<void> {
  const page_size = Math.min(skipped.length + 1, 1000);
  const { pages } = await call("ListPages", { document, select: "to-review", page_size });
  const next = pages.find(({ id }) => !skipped.includes(id));
  if (next) {
    navigate(urls.page(next.id, { mode: "correct" }));
    return;
  }

  const pendingCount = await countPendingPages(document, skipped);
  if (pendingCount) showNotice(learningText.notReady(pendingCount));
  else showNotice(pages.length ? learningText.onlySkipped(pages.length) : text.nothingToReview);
}

/** Counts the unreviewed pages that are still being processed, other than `skipped`. */
async function countPendingPages(document: string, skipped: string[]): Promise<number> {
  const { progress } = await call("GetDocument", { document });
  if (!progress.pending) return 0;
  const pages = await callAllPages("ListPages", "pages", { document });
  return pages.filter(
    ({ id, state, reviewed }) => state === "pending" && !reviewed && !skipped.includes(id),
  ).length;
}
