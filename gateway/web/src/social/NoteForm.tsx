import { useState } from "preact/hooks";

import { call } from "../api/call";
import { ApiError } from "../api/errors";
import { text as sharedText } from "../messages/text";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { showNotice } from "../ui/notices";
import { applyNoteChange, useNoteDraft, type Note, type NoteDraft } from "./notes";
import { text } from "./text";

const [HTTP_NOT_FOUND, HTTP_CONFLICT] = [404, 409];

interface Props {
  picture: string;
  note?: Note;
  onClose: () => void;
}

/** Writes or edits a note. Unsaved text is kept as a draft until it is saved or discarded. */
export function NoteForm({ picture, note, onClose }: Props) {
  const original = { text: note?.text ?? "", shared: note?.shared ?? false };
  const [storedDraft, storeDraft] = useNoteDraft(picture, note);
  // A copy, because another tab may overwrite the stored draft.
  const [draft, setDraft] = useState(storedDraft ?? { ...original, revision: note?.revision ?? 0 });
  const [newerNote, setNewerNote] = useState<Note>();
  const [isDeleted, setDeleted] = useState(false);
  const isModified = (candidate: NoteDraft) =>
    candidate.text !== original.text || candidate.shared !== original.shared;

  function updateDraft(change: Partial<NoteDraft>) {
    const updated = { ...draft, ...change };
    setDraft(updated);
    storeDraft(isModified(updated) ? updated : undefined);
  }

  async function updateNote(id: string) {
    if (isDeleted) await call("RestoreNote", { note: id });
    setDeleted(false);
    try {
      const revision = newerNote?.revision ?? draft.revision;
      await call("UpdateNote", { note: id, ...draft, revision });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status === HTTP_CONFLICT) {
        setNewerNote(await call("GetNote", { note: id }));
        throw new ApiError(text.changedElsewhere, error.status);
      }
      if (error.status !== HTTP_NOT_FOUND) throw error;
      setDeleted(true);
      throw new ApiError(text.deletedElsewhere, error.status);
    }
  }

  async function saveNote() {
    await applyNoteChange(
      note
        ? updateNote(note.id)
        : call("CreateNote", { picture, text: draft.text, shared: draft.shared }),
    );
    storeDraft(undefined);
  }

  function discardDraft() {
    storeDraft(undefined);
    onClose();
    showNotice(text.draftDiscarded, () => {
      storeDraft(draft);
      showNotice(text.draftRestored);
      return Promise.resolve();
    });
  }

  return (
    <FormDialog
      title={note ? text.edit : text.write}
      submit={newerNote ? text.replace : sharedText.save}
      onSubmit={saveNote}
      onClose={onClose}
    >
      {newerNote && (
        <div class="note-card">
          <p dir="auto">{newerNote.text}</p>
          <footer>
            <small class="muted">
              {text.savedVersion} · {newerNote.shared ? text.shared : text.private}
            </small>
          </footer>
        </div>
      )}
      <Field label={text.note}>
        <textarea
          rows={5}
          value={draft.text}
          onInput={({ currentTarget }) => updateDraft({ text: currentTarget.value })}
          maxLength={10000}
          required
        />
      </Field>
      <label class="row">
        <input
          type="checkbox"
          checked={draft.shared}
          onChange={({ currentTarget }) => updateDraft({ shared: currentTarget.checked })}
        />
        {text.share}
      </label>
      {isModified(draft) && (
        <div class="row">
          <small class="muted">{text.draftKept}</small>
          <button type="button" class="button small" onClick={discardDraft}>
            {text.discardDraft}
          </button>
        </div>
      )}
    </FormDialog>
  );
}
