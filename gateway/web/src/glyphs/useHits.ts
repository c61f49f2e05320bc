import { useRef } from "preact/hooks";

import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { usePagedQuery } from "../api/useApiQuery";
import { parseLocations, serializeLocations } from "./phrases";

export type Hit = Schemas["PhraseHit"] & { id: string };

export const TOLERANCE = { usual: 5, most: 10 };

export function parseTolerance(query: URLSearchParams): number {
  const tolerance = query.get("tolerance") ?? "";
  return /^(\d|10)$/.test(tolerance) ? Number(tolerance) : TOLERANCE.usual;
}

/** The hits of the search in `query`. The previous hits stay until the new ones arrive. */
export function useHits(query: URLSearchParams, version: number) {
  const queryGlyphs = parseLocations(query.get("phrase"));
  const judged = (name: string) =>
    query.getAll(name).map((item) => ({ glyphs: parseLocations(item) }));
  const request = {
    page: queryGlyphs[0]?.page ?? "",
    boxes: queryGlyphs.map(({ box }) => box),
    documents: query.getAll("in"),
    tolerance: parseTolerance(query),
    relevant: judged("right"),
    irrelevant: judged("wrong"),
  };

  async function search(page_token: string) {
    if (!queryGlyphs.length) return { items: [], next: "" };
    const { hits, next_page_token } = await call("SearchGlyphs", { ...request, page_token });
    const items = hits.map((hit): Hit => ({ ...hit, id: serializeLocations(hit.glyphs) }));
    return { items, next: next_page_token };
  }

  const load = usePagedQuery({
    queryKey: ["phrase", request],
    queryFn: search,
    refetchOn: version,
  });
  const last = useRef(load.data);
  if (load.data ?? load.error) last.current = queryGlyphs.length ? load.data : undefined;
  return { ...load, data: last.current, busy: !load.data && !load.error };
}
