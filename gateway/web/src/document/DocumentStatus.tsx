import { canEdit } from "../api/currentAccount";
import type { Document } from "../api/types";
import { isSending, uploads } from "../uploads/queue";
import "./DocumentStatus.css";
import { text } from "./text";

/** Idle documents are polled too, because another client can start an import. */
export function getPollIntervalMs(documents: Document[]): number {
  const busy = documents.some(
    ({ id, progress, learning }) =>
      progress.pending || learning.learnt < learning.corrections || isSending(uploads.value[id]),
  );
  return busy ? 1000 : 4000;
}

export function DocumentStatus({ document }: { document: Document }) {
  const { pending, failed, ready } = document.progress;
  const all = pending + failed + ready;
  return (
    <div class="document-status">
      <p>
        <span>
          {pending ? text.progress.working(all - pending, all) : text.progress.pages(ready)}
        </span>
        {failed > 0 && <span class="error">{text.progress.failed(failed)}</span>}
        {canEdit(document) && (
          <span>{document.published ? text.progress.published : text.progress.private}</span>
        )}
      </p>
      {pending > 0 && <progress aria-label={text.progress.label} max={all} value={all - pending} />}
    </div>
  );
}
