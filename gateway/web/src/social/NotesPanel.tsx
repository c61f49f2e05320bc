import { useState } from "preact/hooks";

import { callAllPages } from "../api/call";
import { isSignedIn, canEdit } from "../api/currentAccount";
import type { Picture } from "../api/types";
import { useApiQuery } from "../api/useApiQuery";
import { FavouriteButton } from "../pictures/FavouriteButton";
import { AddToPile, PILE } from "../piles/AddToPile";
import { text as piles } from "../piles/text";
import { IconButton } from "../ui/IconButton";
import { NoteForm } from "./NoteForm";
import { useNoteDraft } from "./notes";
import { NoteCard } from "./NoteCard";
import { text } from "./text";

/** The notes on a picture, and the ways to keep it. */
export default function NotesPanel({ picture }: { picture: Picture }) {
  const { id } = picture;
  const [openDialog, setOpenDialog] = useState<"note" | "pile">();
  const [draft] = useNoteDraft(id);
  const list = () => callAllPages("ListPictureNotes", "notes", { picture: id });
  const { data: notes = [], error } = useApiQuery({ queryKey: ["notes", id], queryFn: list });
  if (!isSignedIn() && !notes.length) return null;
  return (
    <section class="stack">
      <h2>{text.notes}</h2>
      {error && <p class="error">{error.message}</p>}
      {notes.length > 0 && (
        <ul class="stack" aria-label={text.notes}>
          {notes.map((note) => (
            <NoteCard key={note.id} note={note} mayHide={canEdit(picture)} />
          ))}
        </ul>
      )}
      {isSignedIn() && (
        <div class="row">
          <button class="button" onClick={() => setOpenDialog("note")}>
            {draft ? text.continueDraft : text.write}
          </button>
          <IconButton icon={PILE} label={piles.add} onClick={() => setOpenDialog("pile")} />
          <FavouriteButton picture={id} />
        </div>
      )}
      {openDialog === "note" && <NoteForm picture={id} onClose={() => setOpenDialog(undefined)} />}
      {openDialog === "pile" && (
        <AddToPile pictures={[id]} onClose={() => setOpenDialog(undefined)} />
      )}
    </section>
  );
}
