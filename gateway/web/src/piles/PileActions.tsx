import { useState } from "preact/hooks";

import { isCurator } from "../api/currentAccount";
import { useAction } from "../ui/useAction";
import { text as sharedText } from "../messages/text";
import { changePile } from "../pictures/favourites";
import { TagMany } from "../pictures/TagMany";
import { text as pictures } from "../pictures/text";
import { FormDialog } from "../ui/FormDialog";
import { Menu, MenuItem } from "../ui/Menu";
import { PileName } from "./AddToPile";
import { deletePile } from "./deletePile";
import { text } from "./text";
import type { Pile } from "./usePiles";

/** What its owner can do with a pile. */
export function PileActions({ pile }: { pile: Pile }) {
  const [openDialog, setOpenDialog] = useState<"rename" | "delete" | "give" | "take">();
  const { run } = useAction();
  const onClose = () => setOpenDialog(undefined);
  // Favourites have no id of their own until they are first changed.
  const id = pile.favourites ? "favourites" : pile.id;
  const tagging = isCurator() && pile.size > 0;

  return (
    <>
      <button class="button" onClick={() => run(() => changePile(id, { shared: !pile.shared }))}>
        {pile.shared ? text.unshare : text.share}
      </button>
      {(tagging || !pile.favourites) && (
        <Menu label={text.actions}>
          {tagging && (
            <MenuItem icon="tag" label={pictures.many.give} onClick={() => setOpenDialog("give")} />
          )}
          {tagging && (
            <MenuItem
              icon="minus"
              label={pictures.many.take}
              onClick={() => setOpenDialog("take")}
            />
          )}
          {!pile.favourites && (
            <>
              <MenuItem icon="pencil" label={text.rename} onClick={() => setOpenDialog("rename")} />
              <MenuItem
                icon="bin"
                label={sharedText.delete}
                onClick={() => setOpenDialog("delete")}
              />
            </>
          )}
        </Menu>
      )}
      {openDialog === "rename" && (
        <FormDialog
          title={text.rename}
          submit={sharedText.save}
          onSubmit={(field) => changePile(id, { name: field("name") })}
          onClose={onClose}
        >
          <PileName name={pile.name} />
        </FormDialog>
      )}
      {openDialog === "delete" && (
        <FormDialog
          title={text.delete(pile.name)}
          submit={sharedText.delete}
          onSubmit={() => deletePile(pile)}
          onClose={onClose}
        >
          <p>{text.deleteDescription}</p>
        </FormDialog>
      )}
      {(openDialog === "give" || openDialog === "take") && (
        <TagMany way={openDialog} pictures={pile.pictures.map(({ id }) => id)} onClose={onClose} />
      )}
    </>
  );
}
