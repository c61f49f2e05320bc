import { call } from "../api/call";
import { ApiError } from "../api/errors";
import type { Schemas } from "../api/types";
import { text as sharedText } from "../messages/text";
import { announceChange } from "../pictures/changes";
import { Form } from "../ui/Form";
import { dismissNotice, showNotice } from "../ui/notices";
import { text } from "./text";

const HTTP_CONFLICT = 409;

/** The text being typed, and the revision of the commentary that it started from. */
export interface CommentaryDraft {
  text: string;
  revision: string;
}

interface Props {
  target: { page: string } | { picture: string };
  stored: Schemas["Commentary"];
  draft: CommentaryDraft;
  setDraft: (draft: CommentaryDraft | undefined) => void;
  reload: () => void;
}

/** Edits a draft. If the stored text has changed meanwhile, it is shown before it is replaced. */
export function CommentaryEditor({ target, stored, draft, setDraft, reload }: Props) {
  const hasConflict = stored.revision !== draft.revision && stored.text !== draft.text.trim();

  async function saveDraft() {
    if (draft.text.trim() === stored.text) {
      setDraft(undefined);
      return;
    }
    const body = { text: draft.text, revision: stored.revision };
    try {
      const change = await ("picture" in target
        ? call("CommentOnPicture", { ...target, ...body })
        : call("CommentOnPage", { ...target, ...body }));
      announceChange(change, draft.text.trim() ? text.commentarySaved : text.commentaryRemoved);
      setDraft(undefined);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === HTTP_CONFLICT)) throw error;
      reload();
      throw new ApiError(text.commentaryNotSaved, HTTP_CONFLICT);
    }
  }

  function discardDraft() {
    setDraft(undefined);
    if (draft.text.trim() !== stored.text) {
      showNotice(text.draftDiscarded, () => {
        setDraft(draft);
        dismissNotice();
        return Promise.resolve();
      });
    }
  }

  return (
    <Form
      submit={hasConflict ? text.replaceCommentary : sharedText.save}
      onSubmit={saveDraft}
      onCancel={discardDraft}
    >
      {hasConflict && (
        <div class="commentary" role="status">
          <p class="muted">{stored.text ? text.changedMeanwhile : text.removedMeanwhile}</p>
          {stored.text && <blockquote dir="auto">{stored.text}</blockquote>}
        </div>
      )}
      <textarea
        rows={10}
        aria-label={text.commentary}
        value={draft.text}
        onInput={({ currentTarget }) => setDraft({ ...draft, text: currentTarget.value })}
      />
    </Form>
  );
}
