import { useState } from "preact/hooks";

import { isSignedIn } from "../api/currentAccount";
import type { Action } from "../ui/useAction";
import { announceChange } from "../pictures/changes";
import { describeChange } from "../pictures/describeChange";
import { TagInput } from "../pictures/TagInput";
import { TagMany } from "../pictures/TagMany";
import { text as pictureText } from "../pictures/text";
import { AddToPile, PILE } from "../piles/AddToPile";
import { text as piles } from "../piles/text";
import { IconButton } from "../ui/IconButton";
import { Menu, MenuItem } from "../ui/Menu";
import { showNotice } from "../ui/notices";
import "./MarksBar.css";
import { text } from "./text";
import type { MarkedSession } from "./useSession";

interface Props {
  session: MarkedSession;
  action: Action;
  /** The query, if it is a picture. It goes along with the marked ones. */
  picture?: string;
  mayTag: boolean;
}

/** Counts the marks, and offers what can be done with them. */
export function MarksBar({ session, action, picture, mayTag }: Props) {
  const [tag, setTag] = useState("");
  const [openDialog, setOpenDialog] = useState<"pile" | "take">();
  const { marked, hasUnsentMarks: unsent } = session;
  const all = picture ? [picture, ...marked] : marked;

  function rerank(change: () => Promise<void>) {
    action.run(async () => {
      await change();
      scrollTo(0, 0);
    });
  }

  async function tagAll(tags: string[]) {
    const change = await session.tagAll(tags);
    const { next } = change;
    const description = [
      describeChange(change, all.length),
      next.dry ? text.offerExhausted : next.hits.length > 0 && text.offerShown,
    ];
    announceChange(change, description.filter(Boolean).join(" "));
  }

  return (
    <div class="marks" role="group" aria-label={text.actions}>
      <p role="status">{(picture ? text.markedWithQuery : text.marked)(marked.length)}</p>
      <IconButton
        icon="undo"
        label={text.undoFeedback}
        disabled={!session.data?.rounds}
        onClick={() => rerank(session.undoFeedback)}
      />
      <IconButton
        icon="again"
        label={text.startAgain}
        disabled={!marked.length && !session.wrong.length}
        onClick={() => rerank(session.restart)}
      />
      {isSignedIn() && (
        <Menu label={text.moreActions}>
          <MenuItem
            icon={PILE}
            label={piles.add}
            disabled={!all.length}
            onClick={() => setOpenDialog("pile")}
          />
          {mayTag && picture && (
            <MenuItem
              icon="tag"
              label={text.propagateOwnTags}
              disabled={!marked.length}
              onClick={() => action.run(() => tagAll([]))}
            />
          )}
          {mayTag && (
            <>
              <MenuItem
                icon="search"
                label={text.offer}
                disabled={!marked.length}
                onClick={() =>
                  rerank(async () =>
                    showNotice((await session.offer()) ? text.offerShown : text.offerExhausted),
                  )
                }
              />
              <MenuItem
                icon="minus"
                label={pictureText.many.take}
                disabled={!all.length}
                onClick={() => setOpenDialog("take")}
              />
            </>
          )}
        </Menu>
      )}
      <button
        class={unsent ? "button primary" : "button"}
        aria-disabled={action.busy || !unsent}
        onClick={unsent ? () => rerank(session.refine) : undefined}
      >
        {text.refine}
      </button>
      {mayTag && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            action.run(() => tagAll([tag.trim()]));
          }}
        >
          <TagInput label={pictureText.tagName} value={tag} onInput={setTag} />
          <button
            class={tag.trim() ? "button primary" : "button"}
            disabled={!all.length}
            aria-disabled={action.busy}
          >
            {all.length ? text.tagAll(all.length) : text.tagNone}
          </button>
        </form>
      )}
      {openDialog === "pile" && (
        <AddToPile pictures={all} onClose={() => setOpenDialog(undefined)} />
      )}
      {openDialog === "take" && (
        <TagMany way="take" pictures={all} onClose={() => setOpenDialog(undefined)} />
      )}
    </div>
  );
}
