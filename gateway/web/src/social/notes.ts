import type { Schemas } from "../api/types";
import { invalidateGroup } from "../api/queryClient";
import { useDraft } from "../ui/drafts";

export type Note = Schemas["Note"];

/** `revision` is the note's when editing began. */
export type NoteDraft = Pick<Note, "text" | "shared" | "revision">;

export async function applyNoteChange(change: Promise<unknown>): Promise<void> {
  await change;
  invalidateGroup("notes");
}

/** The draft of an edit to `note`, or else of a new note on `picture`. */
export function useNoteDraft(picture: string, note?: Note) {
  return useDraft<NoteDraft>(note ? `note/${note.id}` : `new-note/${picture}`);
}
