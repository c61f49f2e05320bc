import { call } from "../api/call";
import type { Page } from "../api/types";
import { useAction } from "../ui/useAction";
import { Icon } from "../ui/Icon";
import { useKeys } from "../ui/useKeys";
import { reviewNext } from "./review";
import { text } from "./text";
import type { Editing } from "./useEditing";

/** The ids of skipped pages, so that skipping does not alternate between two pages. */
const skipped = new Set<string>();

/** Marks the page as reviewed or skips it, and then opens the next page to review. */
export function ReviewActions({ page, editing }: { page: Page; editing: Editing }) {
  const { busy, run } = useAction();
  const openNextPage = () => reviewNext(page.document, [...skipped]);

  const accept = () =>
    run(async () => {
      // `revision` prevents approving regions that retraining added after the page was shown.
      const send = ({ id, revision }: Page) => call("ReviewPage", { page: id, revision });
      if (await editing.correct(send)) await openNextPage();
    });

  function skip() {
    skipped.add(page.id);
    run(openNextPage);
  }

  useKeys({ r: accept, n: skip });
  return (
    <div class="review-actions">
      {page.reviewed ? (
        <p class="confirmed">
          <Icon name="check" />
          {text.reviewed}
        </p>
      ) : (
        <button class="button primary" aria-disabled={busy} aria-keyshortcuts="R" onClick={accept}>
          <Icon name="check" />
          {text.accept}
        </button>
      )}
      <button class="button" aria-disabled={busy} aria-keyshortcuts="N" onClick={skip}>
        {page.reviewed ? text.next : text.skip}
      </button>
    </div>
  );
}
