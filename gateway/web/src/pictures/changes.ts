import { signal } from "@preact/signals";

import { call } from "../api/call";
import type { Change } from "../api/types";
import { invalidateGroup } from "../api/queryClient";
import { text } from "../messages/text";
import { showNotice } from "../ui/notices";
import { describeUndo } from "./describeChange";

/** The ids of the changes that were undone in this tab. */
export const undone = signal<string[]>([]);

/** The id of the change that `announceChange` showed last. */
export const latestChangeId = signal("");

/** Refetches tag queries, and shows `message` with an undo for `changes`. */
export function announceChanges(changes: string[], message: string): void {
  invalidateGroup("tags");
  showNotice(message, changes.some(Boolean) ? () => undo(changes) : undefined);
}

/** Shows `message`, with Undo only if the request altered something. */
export function announceChange(change: Change, message: string): void {
  latestChangeId.value = change.id;
  announceChanges(change.effect.changed ? [change.id] : [], message);
}

export async function undo(changes: string[]): Promise<void> {
  const replies = [];
  for (const change of changes.toReversed()) replies.push(await call("UndoChange", { change }));
  undone.value = [...undone.value, ...changes];
  invalidateGroup("tags");
  showNotice(describeUndo(replies, text.undone));
}
