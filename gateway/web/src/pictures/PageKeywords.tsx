import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { useAction } from "../ui/useAction";
import { urls } from "../navigation/urls";
import { IconButton } from "../ui/IconButton";
import { announceChange } from "./changes";
import { describeChange } from "./describeChange";
import "./PageKeywords.css";
import { text } from "./text";

interface Props {
  page: string;
  keywords: Schemas["Keyword"][];
  editable: boolean;
}

/** The words derived from a page's commentary. A curator accepts each as a tag, or dismisses it. */
export function PageKeywords({ page, keywords, editable }: Props) {
  const { run } = useAction();
  if (!keywords.length) return null;

  async function acceptKeyword(name: string) {
    const change = await call("TagPage", { page, tags: [name] });
    announceChange(change, describeChange(change));
  }

  async function dismissKeyword(name: string) {
    const change = await call("DismissKeywords", { page, words: [name] });
    const { dismissed, gone } = text.keywords;
    announceChange(change, (change.effect.changed ? dismissed : gone)(name));
  }

  return (
    <section class="stack">
      <h2>{text.keywords.title}</h2>
      <small class="muted">{editable ? text.keywords.guide : text.keywords.origin}</small>
      <ul class="chips page-keywords" aria-label={text.keywords.title}>
        {keywords.map(({ id, name }) => (
          <li key={id} class="chip">
            <a href={urls.search({ tags: id })}>{name}</a>
            {editable && (
              <>
                <IconButton
                  icon="check"
                  label={text.keywords.accept(name)}
                  onClick={() => run(() => acceptKeyword(name))}
                />
                <IconButton
                  icon="close"
                  label={text.keywords.dismiss(name)}
                  onClick={() => run(() => dismissKeyword(name))}
                />
              </>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
