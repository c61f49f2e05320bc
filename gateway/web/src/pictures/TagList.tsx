import { useState } from "preact/hooks";

import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { IconButton } from "../ui/IconButton";
import { announceChange } from "./changes";
import { describeChange } from "./describeChange";
import { PageKeywords } from "./PageKeywords";
import { TagInput } from "./TagInput";
import "./TagList.css";
import { text } from "./text";

interface Props {
  level: "Document" | "Page" | "Picture";
  id: string;
  editable: boolean;
}

/** The tags of a document, a page or a picture, and then those that it inherits. A page's keywords follow. */
export function TagList({ level, id, editable }: Props) {
  const target = { [level.toLowerCase()]: id } as Record<Lowercase<typeof level>, string>;
  const list = () => call(`List${level}Tags`, target);
  const load = useApiQuery({ queryKey: ["tags", id], queryFn: list });
  const { run } = useAction();
  const keywords = (
    <PageKeywords page={id} keywords={load.data?.keywords ?? []} editable={editable} />
  );
  if (!editable && !load.data?.tags.length && !load.data?.inherited.length) return keywords;

  async function addTag(tag: string, doubt?: string) {
    const request = { ...target, tags: [tag], doubt };
    const change = await call(`Tag${level}`, request);
    announceChange(change, describeChange(change));
  }

  async function removeTag(tagId: string) {
    const change = await call(`Untag${level}`, { ...target, tags: [tagId] });
    announceChange(change, describeChange(change));
  }

  const renderChip = ({ id: tagId, name, doubt }: Schemas["Assignment"], isDirect: boolean) => (
    <li key={tagId} class="chip" data-inherited={!isDirect}>
      <a href={urls.search({ tags: tagId })} title={isDirect ? doubt : text.inherited}>
        {name}
        {doubt && "?"}
      </a>
      {isDirect && editable && (
        <IconButton
          icon="close"
          label={text.removeTag(name)}
          onClick={() => run(() => removeTag(tagId))}
        />
      )}
    </li>
  );

  return (
    <>
      <section class="stack tag-editor">
        <header class="panel-head">
          <h2>{text.tags}</h2>
          {editable && (
            <a class="link muted" href={urls.history(id)}>
              {text.history}
            </a>
          )}
        </header>
        <QueryBoundary load={load}>
          {({ tags, inherited }) => {
            const others = new Map(inherited.map((tag) => [tag.name, tag]));
            for (const { name } of tags) others.delete(name);
            return (
              <ul class="chips" aria-label={text.tags}>
                {tags.map((tag) => renderChip(tag, true))}
                {[...others.values()].map((tag) => renderChip(tag, false))}
              </ul>
            );
          }}
        </QueryBoundary>
        {editable && <NewTag mayDoubt={level === "Picture"} onTag={addTag} />}
      </section>
      {keywords}
    </>
  );
}

interface NewTagProps {
  mayDoubt: boolean;
  onTag: (tag: string, doubt?: string) => Promise<void>;
}

function NewTag({ mayDoubt, onTag }: NewTagProps) {
  const [tag, setTag] = useState("");
  const { run } = useAction();
  return (
    <form
      class="new-tag"
      onSubmit={(event) => {
        event.preventDefault();
        const doubt = new FormData(event.currentTarget).get("doubt") as string | null;
        run(() => onTag(tag.trim(), doubt?.trim()).then(() => setTag("")));
      }}
    >
      <TagInput label={text.addTag} value={tag} onInput={setTag} />
      {tag && <button class="button primary">{text.add}</button>}
      {tag && mayDoubt && (
        <input name="doubt" aria-label={text.doubt} placeholder={text.doubt} maxLength={2000} />
      )}
    </form>
  );
}
