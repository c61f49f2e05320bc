import { useState } from "preact/hooks";

import { call } from "../api/call";
import { canEdit } from "../api/currentAccount";
import type { Picture, Schemas } from "../api/types";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { formatPercent } from "../messages/formats";
import { announceChange } from "../pictures/changes";
import { IconButton } from "../ui/IconButton";
import "./SuggestionsPanel.css";
import { text } from "./text";
import { describeJudgement, saveJudgement } from "./judgements";

const MAX_COUNT = 12;

export default function SuggestionsPanel({ picture }: { picture: Picture }) {
  return canEdit(picture) && <Suggestions key={picture.id} picture={picture.id} />;
}

/** The tags that a picture may deserve. It shows nothing until there are some. */
function Suggestions({ picture }: { picture: string }) {
  const [all, setAll] = useState(false);
  const suggest = () => call("SuggestTags", { picture, limit: MAX_COUNT });
  const load = useApiQuery({ queryKey: ["tags", "suggestions", picture], queryFn: suggest });
  const { run } = useAction();
  const suggestions = load.data?.suggestions ?? [];
  const shown = suggestions.filter(({ likely }) => likely || all);
  if (!suggestions.length) return null;

  function review(suggestion: Schemas["Suggestion"], judgement: "accepted" | "rejected") {
    run(async () => {
      const change = await saveJudgement(suggestion, judgement);
      announceChange(change, describeJudgement(change, judgement));
    });
  }

  return (
    <section class="stack">
      <h2>{text.suggestions}</h2>
      <ul class="chips suggested" aria-label={text.suggestions}>
        {shown.map((suggestion) => (
          <li key={suggestion.tag_id} class="chip">
            {suggestion.name} <small class="muted">{formatPercent(suggestion.score)}</small>
            <IconButton
              icon="check"
              label={text.accept(suggestion.name)}
              onClick={() => review(suggestion, "accepted")}
            />
            <IconButton
              icon="close"
              label={text.reject(suggestion.name)}
              onClick={() => review(suggestion, "rejected")}
            />
          </li>
        ))}
        {shown.length < suggestions.length && (
          <li>
            <button class="chip muted" onClick={() => setAll(true)}>
              {text.others}
            </button>
          </li>
        )}
      </ul>
    </section>
  );
}
