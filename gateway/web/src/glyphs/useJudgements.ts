import { useState } from "preact/hooks";

import { updateQuery } from "../navigation/visits";

export type Judgement = "right" | "wrong";

export type Judgements = ReturnType<typeof useJudgements>;

/** The user's judgements of the hits. `refine` writes them to the URL, which reruns the search. */
export function useJudgements(query: URLSearchParams) {
  const parseJudgements = (judgement: Judgement) =>
    query.getAll(judgement).map((hit) => [hit, judgement] as const);
  const sent = [...parseJudgements("right"), ...parseJudgements("wrong")];
  const search = JSON.stringify([query.get("phrase"), sent]);
  const [fresh, setFresh] = useState<{ search: string; all: Map<string, Judgement> }>();
  const changed = fresh?.search === search;
  const all = changed ? fresh.all : new Map(sent);
  const listHits = (judgement: Judgement) =>
    [...all.keys()].filter((hit) => all.get(hit) === judgement);

  function send(right: string[], wrong: string[]) {
    setFresh(undefined);
    updateQuery({ right, wrong }, { step: true });
  }

  return {
    those: listHits,
    get: (hit: string) => all.get(hit),
    toggle: (hit: string, judgement: Judgement) => {
      const next = new Map(all).set(hit, judgement);
      if (all.get(hit) === judgement) next.delete(hit);
      setFresh({ search, all: next });
    },
    refine: changed ? () => send(listHits("right"), listHits("wrong")) : undefined,
    forget: () => send([], []),
  };
}
