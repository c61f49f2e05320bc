import type { ComponentChildren } from "preact";

import { call } from "../api/call";
import { useApiQuery } from "../api/useApiQuery";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { EmptyState } from "../ui/EmptyState";
import { Switch } from "../ui/Switch";
import { text } from "./text";

const PARTS = ["tags", "review", "history"] as const;

/** The head that the curators' three views of tags share. */
export function TagsFrame(props: { part: (typeof PARTS)[number]; children: ComponentChildren }) {
  useTitle(`${text.title}: ${text.parts[props.part]}`);
  const options = PARTS.map((part) => ({
    name: text.parts[part],
    address: urls[part](),
    current: part === props.part,
  }));
  return (
    <div class="view narrow">
      <header class="view-head">
        <h1>{text.title}</h1>
        <Switch label={text.title} options={options} />
      </header>
      {props.children}
    </div>
  );
}

export function NoTags() {
  return (
    <EmptyState title={text.empty} detail={text.firstStep}>
      <a class="button" href={urls.library()}>
        {sharedText.problems.toLibrary}
      </a>
    </EmptyState>
  );
}

export function useTags() {
  const list = async () => (await call("ListTags", { unused: true })).tags;
  return useApiQuery({ queryKey: ["tags"], queryFn: list });
}
