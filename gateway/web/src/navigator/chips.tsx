import { call } from "../api/call";
import { useApiQuery } from "../api/useApiQuery";
import { formatNumber } from "../messages/formats";
import { updateQuery, visit } from "../navigation/visits";
import type { Selection } from "../pictures/selection";
import { useTagNames } from "../pictures/useTagNames";
import { Icon } from "../ui/Icon";
import "./chips.css";
import { text } from "./text";
import { useMuseums } from "./useMuseums";

interface ChoiceProps {
  part: keyof Selection;
  value: string;
  name?: string;
  description?: string;
  /** The number of pictures that would match. */
  pictures?: number;
  keyword?: boolean;
}

/** Adds a tag, a document or a museum to the selection in the URL. */
export function Choice({ part, value, name = value, description, pictures, keyword }: ChoiceProps) {
  return (
    <li>
      <button
        class={keyword ? "chip keyword" : "chip"}
        title={description}
        onClick={() => toggle(part, value)}
      >
        {name} {pictures !== undefined && <small>{formatNumber(pictures)}</small>}
      </button>
    </li>
  );
}

/** A chip for each part of a selection, which takes it off. */
export function Selected({ selection: { tags, documents, museums } }: { selection: Selection }) {
  const names = useTagNames(tags);
  return (
    <>
      {museums.map((museum) => (
        <SelectedMuseum key={museum} museum={museum} />
      ))}
      {documents.map((document) => (
        <SelectedDocument key={document} document={document} />
      ))}
      {tags.map((tag, index) => (
        <SelectedChip key={tag} name={names[index] ?? tag} onRemove={() => toggle("tags", tag)} />
      ))}
    </>
  );
}

export function SelectedChip({ name, onRemove }: { name: string; onRemove: () => void }) {
  return (
    <li>
      <button class="chip selected" aria-label={text.removeFilter(name)} onClick={onRemove}>
        {name}
        <Icon name="close" />
      </button>
    </li>
  );
}

export function AllTags() {
  return (
    <button class="chip" onClick={() => updateQuery({ overlay: "tags" }, { step: true })}>
      {text.all}
    </button>
  );
}

function SelectedDocument({ document }: { document: string }) {
  const title = useApiQuery({
    queryKey: ["title", document],
    queryFn: () => call("GetDocument", { document }),
  }).data?.title;
  return <SelectedChip name={title ?? "…"} onRemove={() => toggle("documents", document)} />;
}

function SelectedMuseum({ museum }: { museum: string }) {
  const name = useMuseums().find(({ id }) => id === museum)?.name;
  return <SelectedChip name={name ?? "…"} onRemove={() => toggle("museums", museum)} />;
}

function toggle(part: keyof Selection, value: string) {
  const { query } = visit.value;
  const [all, step] = [query.getAll(part), !query.has("overlay")];
  const changed = all.includes(value) ? all.filter((other) => other !== value) : [...all, value];
  updateQuery({ [part]: changed }, { step });
}
