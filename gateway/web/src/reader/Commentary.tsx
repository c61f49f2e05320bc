import { useRef, useState } from "preact/hooks";

import { call } from "../api/call";
import { canEdit } from "../api/currentAccount";
import type { Page, Schemas } from "../api/types";
import { ImportCommentaries } from "../document/ImportCommentaries";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { useDraft } from "../ui/drafts";
import { IconButton } from "../ui/IconButton";
import { CommentaryEditor, type CommentaryDraft } from "./CommentaryEditor";
import { text } from "./text";

/** The commentary of a page, or of one picture on it. */
export function Commentary({ page, picture }: { page: Page; picture?: string }) {
  const load = useApiQuery({
    queryKey: ["tags", "commentary", picture ?? page.id],
    queryFn: () =>
      picture
        ? call("GetPictureCommentary", { picture })
        : call("GetPageCommentary", { page: page.id }),
  });
  const [draft, setDraft] = useDraft<CommentaryDraft>(`commentary/${picture ?? page.id}`);
  const [isImporting, setImporting] = useState(false);
  const section = useRef<HTMLElement>(null);
  const editable = canEdit(page);
  if (!editable && !load.data?.text && !load.data?.mentions.length) return null;

  function startEditing() {
    if (load.data) setDraft(draft ?? { text: load.data.text, revision: load.data.revision });
    requestAnimationFrame(() => section.current?.querySelector("textarea")?.focus());
  }

  function renderBody(commentary: Schemas["Commentary"]) {
    if (editable && draft) {
      return (
        <CommentaryEditor
          key={picture ?? page.id}
          target={picture ? { picture } : { page: page.id }}
          stored={commentary}
          draft={draft}
          setDraft={setDraft}
          reload={load.refetch}
        />
      );
    }
    if (!commentary.text && !commentary.mentions.length) {
      return <p class="muted">{picture ? text.noCommentary : text.noPageCommentary}</p>;
    }
    return (
      <div class="commentary" lang={commentary.language || undefined} dir="auto">
        {picture ? <OnPicture {...commentary} /> : linkMentions(commentary)}
      </div>
    );
  }

  return (
    <section class="stack" ref={section}>
      <div class="side-head">
        <h2>{text.commentary}</h2>
        {editable && (
          <div class="side-head">
            {!picture && (
              <IconButton icon="upload" label={text.import} onClick={() => setImporting(true)} />
            )}
            {load.data && <IconButton icon="pencil" label={text.write} onClick={startEditing} />}
          </div>
        )}
      </div>
      <QueryBoundary load={load}>{renderBody}</QueryBoundary>
      {isImporting && (
        <ImportCommentaries document={{ id: page.document }} onClose={() => setImporting(false)} />
      )}
    </section>
  );
}

function OnPicture({ text: pictureText, mentions }: Schemas["Commentary"]) {
  return (
    <>
      {pictureText && <p>{pictureText}</p>}
      {mentions.map(({ sentence }) => (
        <blockquote key={sentence}>{sentence}</blockquote>
      ))}
    </>
  );
}

/** The text, in which each sentence that speaks of a picture picks it. */
function linkMentions({ place: page, text: rest, mentions }: Schemas["Commentary"]) {
  const parts = [];
  for (const { sentence, picture } of mentions) {
    const start = rest.indexOf(sentence);
    if (start < 0) continue;
    parts.push(
      rest.slice(0, start),
      <a class="link" href={urls.page(page, { picture })}>
        {sentence}
      </a>,
    );
    rest = rest.slice(start + sentence.length);
  }
  return [...parts, rest];
}
