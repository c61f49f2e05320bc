import { call } from "../api/call";
import { invalidateGroup } from "../api/queryClient";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { navigate, redirect } from "../navigation/visits";
import { showNotice } from "../ui/notices";
import { text } from "./text";
import { getName, type Pile } from "./usePiles";

/** Deletes the pile, leaves its view, and offers to undo that. */
export async function deletePile(pile: Pile): Promise<void> {
  await call("DeletePile", { pile: pile.id });
  redirect(urls.piles());
  showNotice(text.deleted(getName(pile)), async () => {
    await call("RestorePile", { pile: pile.id });
    invalidateGroup("piles");
    navigate(urls.pile(pile.id));
    showNotice(sharedText.undone);
  });
}
