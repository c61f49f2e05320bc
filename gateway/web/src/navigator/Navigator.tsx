import type { ComponentChild } from "preact";
import { useRef, useState } from "preact/hooks";

import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { updateQuery, navigate, visit } from "../navigation/visits";
import { hasFilters, toScope, parseSelection, type Selection } from "../pictures/selection";
import { hasSearchInput } from "../similar/searchRequest";
import { Dialog } from "../ui/Dialog";
import { Choice, Selected } from "./chips";
import "./Navigator.css";
import { text } from "./text";
import { useMuseums } from "./useMuseums";

const LEVELS = ["picture", "object", "page", "document"] as const;
const [MAX_CHOICES, INITIAL_COUNT] = [500, 14];
const EMPTY_SELECTION = { tags: undefined, documents: undefined, museums: undefined };

interface Props {
  query: URLSearchParams;
  onClose: () => void;
}

/** Selects pictures by tags of four levels. It filters the current search, or else starts one. */
export default function Navigator({ query, onClose }: Props) {
  const [prefix, setPrefix] = useState("");
  const choices = useRef<HTMLDivElement>(null);
  const selection = parseSelection(query);
  const request = { ...toScope(selection), prefix: prefix.trim(), limit: MAX_CHOICES };
  const load = useApiQuery({
    queryKey: ["navigator", request],
    queryFn: () => call("Navigate", request),
    keepPreviousData: true,
  });

  const { path } = visit.value;
  const ranking = path.startsWith("/pictures/") || (path === "/search" && hasSearchInput(query));
  const filtering = ranking || path === "/search";
  const close = filtering ? onClose : () => updateQuery({ ...EMPTY_SELECTION, overlay: undefined });

  function selected({ target }: Event) {
    if (!(target as Element).closest(".chip:not(.more)")) return;
    setPrefix("");
    // The chip is about to go, and would take the focus with it.
    choices.current?.focus({ preventScroll: true });
  }

  return (
    <Dialog title={text.title} shape="drawer" onClose={close}>
      <div class="navigator">
        <input
          type="search"
          aria-label={text.find}
          placeholder={text.find}
          value={prefix}
          maxLength={200}
          onInput={({ currentTarget }) => setPrefix(currentTarget.value)}
        />
        <div
          ref={choices}
          class="navigator-choices"
          tabIndex={-1}
          // In the field, the focus would bring up a keyboard that covers the tags.
          autofocus={matchMedia("(pointer: coarse)").matches}
          onClickCapture={selected}
        >
          <ul class="chips" aria-label={text.chosen}>
            <Selected selection={selection} />
          </ul>
          {!hasFilters(selection) && <p class="muted">{text.guide}</p>}
          <QueryBoundary load={load}>
            {(counts) => <Choices counts={counts} selection={selection} prefix={prefix} />}
          </QueryBoundary>
        </div>
        {load.data && (
          <footer class="row">
            <button
              class="button primary"
              onClick={filtering ? onClose : () => navigate(urls.search(selection))}
            >
              {(ranking ? text.within : text.show)(load.data.pictures)}
            </button>
            <button
              class="button"
              disabled={!hasFilters(selection)}
              onClick={() => updateQuery(EMPTY_SELECTION)}
            >
              {text.clear}
            </button>
          </footer>
        )}
      </div>
    </Dialog>
  );
}

interface ChoicesProps {
  counts: Schemas["NavigateResponse"];
  selection: Selection;
  prefix: string;
}

function Choices({ counts, selection, prefix }: ChoicesProps) {
  const museums = useMuseums();
  const tags = counts.tags.filter(({ id }) => !selection.tags.includes(id));
  const keywords = counts.keywords.filter(({ id }) => !selection.tags.includes(id));
  const documents = selection.documents.length ? [] : counts.documents;
  return (
    <>
      {!tags.length && !keywords.length && !documents.length && (
        <p class="muted">{prefix ? text.unknown : text.nothing}</p>
      )}
      {LEVELS.map((level) => (
        <Group key={level} title={text.levels[level]}>
          {tags
            .filter(({ levels }) => levels.includes(level))
            .map((tag) => (
              <Choice key={tag.id} part="tags" value={tag.id} {...tag} />
            ))}
        </Group>
      ))}
      <Group title={text.keywords}>
        {keywords.map((keyword) => (
          <Choice key={keyword.id} part="tags" value={keyword.id} keyword {...keyword} />
        ))}
      </Group>
      <Group title={text.documents}>
        {documents.map(({ id, title, pictures }) => (
          <Choice key={id} part="documents" value={id} name={title} pictures={pictures} />
        ))}
      </Group>
      {museums.length > 1 && !selection.museums.length && !prefix && (
        <Group title={text.museums}>
          {museums.map(({ id, name }) => (
            <Choice key={id} part="museums" value={id} name={name} />
          ))}
        </Group>
      )}
    </>
  );
}

function Group({ title, children }: { title: string; children: ComponentChild[] }) {
  const [shown, setShown] = useState(INITIAL_COUNT);
  if (!children.length) return null;
  return (
    <section class="stack">
      <h3>{title}</h3>
      <ul class="chips" aria-label={title}>
        {children.slice(0, shown)}
        {children.length > shown && (
          <li>
            <button class="chip more" onClick={() => setShown(Infinity)}>
              {text.more(children.length - shown)}
            </button>
          </li>
        )}
      </ul>
    </section>
  );
}
