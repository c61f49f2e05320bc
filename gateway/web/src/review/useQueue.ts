import { useEffect, useState } from "preact/hooks";

import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { Schemas } from "../api/types";
import { useApiQuery } from "../api/useApiQuery";
import { undo } from "../pictures/changes";
import { showNotice, showWarning } from "../ui/notices";
import { describeJudgement, saveJudgement } from "./judgements";

export const METHODS = ["regression", "random-walk"] as const;

export type Method = (typeof METHODS)[number];
export type Judgement = "accepted" | "rejected" | "skipped";

interface JudgedSuggestion {
  suggestion: Schemas["Suggestion"];
  judgement: Judgement;
  /** The id of the change, once it is saved. A skip, or a repeated judgement, has none. */
  saved: Promise<string | undefined>;
}

const [BATCH, MAX_COUNT] = [24, 1000];

/**
 * One tag's suggestions. A verdict shows the next at once, and is saved meanwhile. The order holds
 * until a batch is used up; the next batch has learnt from it.
 */
export function useQueue(tag: string, method: Method) {
  const [judged, setJudged] = useState<JudgedSuggestion[]>([]);
  const [returned, setReturned] = useState<Schemas["Suggestion"][]>([]);
  const [instanceId] = useState(Math.random);
  const count = (judgement: Judgement) =>
    judged.filter((item) => item.judgement === judgement).length;

  const load = useApiQuery({
    queryKey: ["queue", instanceId],
    queryFn: async () => {
      await Promise.all(judged.map(({ saved }) => saved));
      const limit = Math.min(BATCH + count("skipped"), MAX_COUNT);
      return (await call("ListQueue", { tag, method, limit })).suggestions;
    },
    gcTime: 0,
    // A refetch would replace the suggestion that the curator is about to judge.
    refetchOnWindowFocus: false,
    // `exhaustedBatch` identifies a batch by reference, even if the next batch is equal to it.
    structuralSharing: false,
  });

  const all = new Map([...returned, ...(load.data ?? [])].map((item) => [item.picture.id, item]));
  for (const { suggestion } of judged) all.delete(suggestion.picture.id);
  const waiting = [...all.values()];

  const [exhaustedBatch, setExhaustedBatch] = useState<unknown>();
  useEffect(() => {
    if (exhaustedBatch) load.refetch();
  }, [exhaustedBatch]);

  function returnToQueue(item: JudgedSuggestion) {
    setJudged((last) => last.filter((other) => other !== item));
    setReturned((last) => [item.suggestion, ...last]);
  }

  function judge(judgement: Judgement) {
    const [suggestion] = waiting;
    if (!suggestion) return;
    const saved = saveAndReport(suggestion, judgement, method).catch((error: unknown) => {
      showWarning(toApiError(error).message);
      returnToQueue(item);
      return undefined;
    });
    const item: JudgedSuggestion = { suggestion, judgement, saved };
    setJudged((last) => [...last, item]);
    if (waiting.length === 1) setExhaustedBatch(load.data);
  }

  async function undoLast() {
    const last = judged.at(-1);
    if (!last) return;
    const change = await last.saved;
    if (change) await undo([change]);
    returnToQueue(last);
  }

  const learning = !waiting.length && exhaustedBatch === load.data;
  return {
    load: { ...load, data: learning || !load.data ? undefined : waiting },
    count,
    judge,
    undoLast: judged.length ? undoLast : undefined,
  };
}

/** Shows a notice only if the result is not the plain one. Returns the id of the change to undo. */
async function saveAndReport(
  suggestion: Schemas["Suggestion"],
  judgement: Judgement,
  method: Method,
) {
  if (judgement === "skipped") return undefined;
  const change = await saveJudgement(suggestion, judgement, method);
  const { changed, removed_count } = change.effect;
  if (!changed || removed_count) showNotice(describeJudgement(change, judgement));
  return change.duplicate ? undefined : change.id;
}
