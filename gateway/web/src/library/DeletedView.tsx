import { call, callAllPages } from "../api/call";
import { hasRole } from "../api/currentAccount";
import type { Document } from "../api/types";
import { formatByline } from "../document/details";
import { text as documents } from "../document/text";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { EmptyState } from "../ui/EmptyState";
import { ConfirmButton } from "../ui/ConfirmButton";
import { showNotice } from "../ui/notices";
import "./LibraryView.css";
import { text } from "./text";

export default function DeletedView() {
  useTitle(text.deleted);
  const load = useApiQuery({
    queryKey: ["deleted"],
    queryFn: () => callAllPages("ListDocuments", "documents", { deleted: true }),
  });
  const { busy, run } = useAction();

  async function restore({ id, title }: Document) {
    await call("RestoreDocument", { document: id });
    load.refetch();
    showNotice(text.restored(title));
  }

  const row = (document: Document) => {
    const { pending, failed, ready } = document.progress;
    return (
      <li key={document.id}>
        <div>
          <h2 dir="auto">{document.title}</h2>
          <small class="muted">
            {[formatByline(document.details), documents.progress.pages(pending + failed + ready)]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </div>
        {hasRole("administrator") && (
          <ConfirmButton
            label={text.erase}
            question={text.confirmErase(document.title)}
            consequence={text.eraseDescription}
            onConfirm={() => call("EraseDocument", { document: document.id }).then(load.refetch)}
          />
        )}
        <button class="button" aria-disabled={busy} onClick={() => run(() => restore(document))}>
          {text.restore}
        </button>
      </li>
    );
  };

  return (
    <div class="view">
      <header class="view-head">
        <div>
          <h1>{text.deleted}</h1>
          <p class="muted">{text.deletedDescription}</p>
        </div>
      </header>
      <QueryBoundary load={load}>
        {(deleted) =>
          deleted.length ? (
            <ul class="deleted">{deleted.map(row)}</ul>
          ) : (
            <EmptyState title={text.noneDeleted}>
              <a class="button" href={urls.library()}>
                {sharedText.problems.toLibrary}
              </a>
            </EmptyState>
          )
        }
      </QueryBoundary>
    </div>
  );
}
