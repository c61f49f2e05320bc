import { IconButton } from "../ui/IconButton";
import { text } from "./text";
import type { Judgements } from "./useJudgements";

export function RefineBar({ judgements: { those, refine, forget } }: { judgements: Judgements }) {
  const [right, wrong] = [those("right").length, those("wrong").length];
  if (!right && !wrong && !refine) return null;
  return (
    <div class="refine-bar">
      <p role="status">{text.marked(right, wrong)}</p>
      <IconButton icon="undo" label={text.forget} onClick={forget} />
      <button class="button primary" aria-disabled={!refine} aria-keyshortcuts="R" onClick={refine}>
        {text.refine}
      </button>
    </div>
  );
}
