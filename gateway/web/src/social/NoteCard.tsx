import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { call } from "../api/call";
import { useAction } from "../ui/useAction";
import { formatDate } from "../messages/formats";
import { text as sharedText } from "../messages/text";
import { IconButton } from "../ui/IconButton";
import { showNotice } from "../ui/notices";
import { NoteForm } from "./NoteForm";
import { applyNoteChange, useNoteDraft, type Note } from "./notes";
import "./NoteCard.css";
import { text } from "./text";

interface Props {
  note: Note;
  /** A curator may hide another's note. */
  mayHide?: boolean;
  children?: ComponentChildren;
}

export function NoteCard({ note, mayHide, children }: Props) {
  const [editing, setEditing] = useState(false);
  const { run } = useAction();
  const [draft] = useNoteDraft(note.picture, note);

  async function deleteNote() {
    await applyNoteChange(call("DeleteNote", { note: note.id }));
    showNotice(text.deleted, async () => {
      await applyNoteChange(call("RestoreNote", { note: note.id }));
      showNotice(sharedText.undone);
    });
  }

  async function hideNote() {
    await applyNoteChange(call("UpdateNote", { note: note.id, shared: false }));
    showNotice(text.hidden);
  }

  return (
    <li class="note-card">
      {children}
      <p dir="auto">{note.text}</p>
      <footer>
        <small class="muted">
          {formatDate(note.create_time)}
          {note.own && ` · ${note.shared ? text.shared : text.private}`}
          {draft && ` · ${text.hasDraft}`}
        </small>
        {note.own && (
          <IconButton icon="pencil" label={text.edit} onClick={() => setEditing(true)} />
        )}
        {note.deletable && (
          <IconButton icon="bin" label={text.delete} onClick={() => run(deleteNote)} />
        )}
        {!note.own && (mayHide || note.deletable) && (
          <IconButton icon="close" label={text.hide} onClick={() => run(hideNote)} />
        )}
      </footer>
      {editing && <NoteForm picture={note.picture} note={note} onClose={() => setEditing(false)} />}
    </li>
  );
}
