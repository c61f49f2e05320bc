import type { Change, Schemas } from "../api/types";
import { text } from "./text";

type Effect = Schemas["ChangeEffect"];

/** States what a request that gives, takes or rejects tags altered, and what it left alone. */
export function describeChange({ effect, action, tags, skipped }: Change, targetCount = 1): string {
  const labels = targetCount > 1 ? text.effects.many : text.effects.one;
  const knownTags = tags.filter((name) => !effect.unknown_tags.includes(name));
  const describeUnchanged = action === "untag" ? labels.absent : labels.present;
  const unavailableCount = skipped.length - effect.overruled_count;
  return joinSentences([
    effect.added_count && labels.added(effect.added_count, effect.added_tags),
    effect.removed_count && labels.removed(effect.removed_count, effect.removed_tags),
    effect.doubt_count && labels.doubt(effect.doubt_count),
    !effect.changed && text.effects.none,
    effect.unknown_tags.length && text.effects.unknown(effect.unknown_tags),
    effect.unchanged_count &&
      knownTags.length &&
      !effect.inherited_count &&
      describeUnchanged(effect.unchanged_count, knownTags),
    effect.keyword_count && text.effects.keywordHidden,
    effect.inherited_count && labels.inherited(effect.inherited_count),
    effect.overruled_count && text.effects.overruled(effect.overruled_count),
    unavailableCount && text.effects.unavailable(unavailableCount),
  ]);
}

/** States what the undo of some changes altered, from the replies. */
export function describeUndo(replies: Change[], doneMessage: string): string {
  if (replies.every((reply) => reply.already_undone)) return text.effects.alreadyUndone;
  const effects: Effect[] = replies.map((reply) => reply.undo_effect);
  if (!effects.some((effect) => effect.changed)) return text.effects.undoneWithoutEffect;
  const unchangedCount = effects.reduce((sum, effect) => sum + effect.unchanged_count, 0);
  return joinSentences([doneMessage, unchangedCount && text.effects.keptByOthers(unchangedCount)]);
}

function joinSentences(sentences: (string | number | false)[]): string {
  return sentences.filter(Boolean).join(" ");
}
