import { signal } from "@preact/signals";

import { currentAccount } from "../api/currentAccount";

const PREFIX = "draft/";

/** Replaced by each write, so that components which read a draft render again. */
const storage = signal({ items: localStorage });

/**
 * Unsaved text that outlives navigation and the tab, in this browser's `localStorage`.
 * It belongs to the signed-in account. Setting `undefined` deletes it.
 */
export function useDraft<T>(name: string): [T | undefined, (draft: T | undefined) => void] {
  const key = `${PREFIX}${currentAccount.value?.id}/${name}`;
  const stored = storage.value.items.getItem(key);

  function setDraft(draft: T | undefined) {
    if (draft === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(draft));
    storage.value = { items: localStorage };
  }

  return [stored === null ? undefined : (JSON.parse(stored) as T), setDraft];
}

/** Deletes the signed-in account's drafts, so that none stays on a shared computer. */
export function clearDrafts(): void {
  const ownKeys = Object.keys(localStorage).filter((key) =>
    key.startsWith(`${PREFIX}${currentAccount.value?.id}/`),
  );
  for (const key of ownKeys) localStorage.removeItem(key);
}
