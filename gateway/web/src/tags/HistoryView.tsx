import { call } from "../api/call";
import { hasRole, currentAccount } from "../api/currentAccount";
import type { Change } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery, usePagedQuery } from "../api/useApiQuery";
import { formatDate, formatQuoted } from "../messages/formats";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { undo } from "../pictures/changes";
import { text as pictureText } from "../pictures/text";
import type { ViewProps } from "../shell/area";
import { EmptyState } from "../ui/EmptyState";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import "./HistoryView.css";
import { TagsFrame } from "./TagsFrame";
import { text } from "./text";

const TAGS_NAMED = 5;

export default function HistoryView({ query }: ViewProps) {
  const targetId = query.get("place") ?? undefined;
  const list = usePagedQuery({
    queryKey: ["tags", "changes", targetId ?? ""],
    queryFn: async (page_token) => {
      const reply = await call("ListChanges", { place: targetId, page_token, page_size: 50 });
      return { items: reply.changes, next: reply.next_page_token };
    },
  });
  const getAccountName = useNames();
  return (
    <TagsFrame part="history">
      <div class="history">
        {targetId && (
          <p class="muted">
            {text.history.ofTarget}{" "}
            <a class="link" href={urls.history()}>
              {text.history.whole}
            </a>
          </p>
        )}
        <QueryBoundary load={list}>
          {(items) =>
            items.length ? (
              <ol aria-label={text.parts.history}>
                {items.map((change) => (
                  <Entry key={change.id} change={change} who={getAccountName(change.account)} />
                ))}
              </ol>
            ) : (
              <EmptyState title={text.history.empty} />
            )
          }
        </QueryBoundary>
        <LoadMoreButton onMore={list.loadMore} />
      </div>
    </TagsFrame>
  );
}

function Entry({ change, who }: { change: Change; who: string }) {
  const { tags, pictures, pages, documents, undone } = change;
  // A change that was stored in format 1 has no `effect`.
  const { effect } = change as Partial<Change>;
  const remark = effect?.changed === false ? text.history.noEffect : change.doubt;
  const { busy, run } = useAction();
  const targets = [
    [pictures, pictureText.count, urls.similar],
    [pages, text.history.pages, urls.page],
    [documents, text.history.documents, urls.document],
  ] as const;
  return (
    <li data-undone={undone}>
      <div>
        <p>
          {text.history.actions[change.action]} {formatQuoted(...tags.slice(0, TAGS_NAMED))}
          {tags.length > TAGS_NAMED && "…"}
        </p>
        <small class="muted">
          {targets.map(([[first, ...rest], counted, address], kind) =>
            first === undefined ? null : (
              <span key={kind}>
                {rest.length ? (
                  counted(rest.length + 1)
                ) : (
                  <a class="link" href={address(first)}>
                    {counted(1)}
                  </a>
                )}
                {" · "}
              </span>
            ),
          )}
          {[who, formatDate(change.create_time, "short"), remark].filter(Boolean).join(" · ")}
        </small>
      </div>
      <button
        class="button small"
        aria-disabled={busy || undone}
        onClick={undone ? undefined : () => run(() => undo([change.id]))}
      >
        {undone ? text.history.undone : sharedText.undo}
      </button>
    </li>
  );
}

/** Only administrators may list the members. */
function useNames() {
  const list = async () => (hasRole("administrator") ? (await call("ListAccounts")).accounts : []);
  const accounts = useApiQuery({ queryKey: ["history", "accounts"], queryFn: list }).data;
  return (account: string) =>
    account === currentAccount.value?.id
      ? text.history.you
      : (accounts?.find(({ id }) => id === account)?.username ?? text.history.colleague);
}
