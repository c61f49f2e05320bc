import { call } from "../api/call";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { redirect } from "../navigation/visits";
import { FormDialog } from "../ui/FormDialog";
import { showNotice } from "../ui/notices";
import { DialogButton } from "../ui/DialogButton";
import { deletePile } from "./deletePile";
import { text } from "./text";
import { getName, type Pile } from "./usePiles";

/** What an administrator can do with a member's shared pile. */
export function PileModeration({ pile }: { pile: Pile }) {
  async function unsharePile() {
    await call("UpdatePile", { pile: pile.id, shared: false });
    redirect(urls.piles());
    showNotice(text.unshared(getName(pile)));
  }

  const actions = [
    { label: text.unshare, consequence: text.unshareMembersDescription, onSubmit: unsharePile },
    {
      label: sharedText.delete,
      consequence: text.deleteMembersDescription,
      onSubmit: () => deletePile(pile),
    },
  ];
  return actions.map(({ label, consequence, onSubmit }) => (
    <DialogButton key={label} label={label}>
      {(close) => (
        <FormDialog title={getName(pile)} submit={label} onSubmit={onSubmit} onClose={close}>
          <p>{consequence}</p>
        </FormDialog>
      )}
    </DialogButton>
  ));
}
