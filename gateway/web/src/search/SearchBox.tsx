import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { call } from "../api/call";
import { isSignedIn } from "../api/currentAccount";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { formatNumber } from "../messages/formats";
import { urls } from "../navigation/urls";
import { navigate, visit } from "../navigation/visits";
import { toScope } from "../pictures/selection";
import { text as pictureText } from "../pictures/text";
import { Icon, type IconName } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { IMAGE, getCurrentSelection, searchByImage } from "./imageSearch";
import "./SearchBox.css";
import { text } from "./text";

interface Choice {
  icon: IconName;
  name: string;
  pictures?: number;
  address: string;
}

/** One box for words, tags, titles and images. */
export function SearchBox() {
  const { id, query } = visit.value;
  const queryText = query.get("text") ?? "";
  const [typed, setTyped] = useState(queryText);
  const [open, setOpen] = useState(false);
  const [selected, setSelected] = useState(0);
  const choices = useChoices(open ? typed.trim() : "");
  const [field, picker] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const { busy, run } = useAction();
  const list = useId();

  useLayoutEffect(() => setTyped(queryText), [id, queryText]);
  useKeys({ "/": () => field.current?.select() });

  function follow(address: string) {
    field.current?.blur();
    navigate(address);
  }

  function send(image?: File) {
    if (image && isSignedIn()) run(() => searchByImage(image));
  }

  function handleKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") setOpen(false);
    const step = { ArrowDown: 1, ArrowUp: choices.length - 1 }[event.key];
    if (step === undefined || !choices.length) return;
    event.preventDefault();
    setSelected((selected + step) % choices.length);
  }

  return (
    <form
      class="search-box"
      role="search"
      aria-busy={busy}
      onSubmit={(event) => {
        event.preventDefault();
        follow(
          choices[selected]?.address ??
            urls.search({ ...getCurrentSelection(), text: typed.trim() }),
        );
      }}
    >
      <Icon name="search" />
      <input
        ref={field}
        role="combobox"
        aria-label={text.search}
        aria-autocomplete="list"
        aria-expanded={choices.length > 0}
        aria-controls={list}
        aria-activedescendant={choices[selected] && `${list}-${selected}`}
        placeholder={busy ? text.sending : isSignedIn() ? text.prompt : text.promptWithoutImage}
        value={typed}
        maxLength={200}
        autocomplete="off"
        autocapitalize="none"
        enterkeyhint="search"
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
          setSelected(0);
          setOpen(true);
        }}
        onKeyDown={handleKeyDown}
        onBlur={() => setOpen(false)}
        onPaste={({ clipboardData }) => {
          // A word processor copies text together with a picture of it.
          if (!clipboardData?.types.includes("text/plain")) send(clipboardData?.files[0]);
        }}
      />
      {isSignedIn() && (
        <IconButton icon={IMAGE} label={text.byImage} onClick={() => picker.current?.click()} />
      )}
      <input
        ref={picker}
        type="file"
        accept="image/*"
        hidden
        onChange={({ currentTarget }) => {
          send(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />
      <ul id={list} role="listbox" aria-label={text.choices} hidden={!choices.length}>
        {choices.map(({ icon, name, pictures, address }, index) => (
          <li
            key={address}
            id={`${list}-${index}`}
            role="option"
            aria-selected={index === selected}
            // The field keeps the focus, or the list would close before the click.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => follow(address)}
          >
            <Icon name={icon} />
            <span>{name}</span>
            {pictures !== undefined && <small class="muted">{formatNumber(pictures)}</small>}
          </li>
        ))}
      </ul>
    </form>
  );
}

/** The completions of `prefix`: a text search, and matching tags and titles. */
function useChoices(prefix: string): Choice[] {
  const selection = getCurrentSelection();
  const complete = async () =>
    prefix ? await call("Navigate", { ...toScope(selection), prefix, limit: 5 }) : null;
  const matches = useApiQuery({
    queryKey: ["completions", prefix, selection],
    queryFn: complete,
    keepPreviousData: true,
  }).data;
  if (!prefix) return [];
  const keywords = (matches?.keywords ?? []).map((item) => ({
    ...item,
    name: pictureText.keyword(item.name),
  }));
  return [
    {
      icon: "search",
      name: text.picturesOf(prefix),
      address: urls.search({ ...selection, text: prefix }),
    },
    ...[...(matches?.tags ?? []), ...keywords].map(({ id, name, pictures }) => ({
      icon: "tag" as const,
      name,
      pictures,
      address: urls.search({ ...selection, tags: [...selection.tags, id] }),
    })),
    ...(matches?.documents ?? []).map(({ id, title, pictures }) => ({
      icon: "book" as const,
      name: title,
      pictures,
      address: urls.search({ ...selection, documents: id }),
    })),
  ];
}
