import { defineMessages } from "../messages/language";

const text = defineMessages({ more: "Show more" }, { it: { more: "Mostra altri" } });

/** Rendered only while the list has another page. */
export function LoadMoreButton({ onMore }: { onMore?: () => void }) {
  return onMore ? (
    <button class="button" onClick={onMore}>
      {text.more}
    </button>
  ) : null;
}
