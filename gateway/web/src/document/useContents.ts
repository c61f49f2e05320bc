import { useRef } from "preact/hooks";

import { call, callAllPages } from "../api/call";
import type { Document, Page } from "../api/types";
import { queryClient } from "../api/queryClient";
import { useApiQuery, type ApiQuery } from "../api/useApiQuery";
import { getPollIntervalMs } from "./DocumentStatus";

export interface Contents {
  document: Document;
  pages: Page[];
}

const MAX_POLL_AGE_MS = 10_000;

/** A document and its pages, kept up to date. */
export function useContents(id: string): ApiQuery<Contents> {
  const queryKey = ["contents", id];
  const loadedId = useRef("");

  async function fetchContents(): Promise<Contents> {
    const state = queryClient.getQueryState<Contents>(queryKey);
    const isPoll =
      loadedId.current === id &&
      state?.isInvalidated === false &&
      Date.now() - state.dataUpdatedAt < MAX_POLL_AGE_MS;
    const document = await call("GetDocument", { document: id });
    // Listing the pages is slow, so a poll lists them only if the document has changed.
    const pages =
      isPoll && state.data && isSettled(state.data.document, document)
        ? state.data.pages
        : await callAllPages("ListPages", "pages", { document: id });
    loadedId.current = id;
    return { document, pages };
  }

  return useApiQuery({
    queryKey,
    queryFn: fetchContents,
    getPollInterval: ({ document }) => getPollIntervalMs([document]),
  });
}

function isSettled(before: Document, now: Document): boolean {
  const state = ({ progress, learning, cover }: Document) =>
    JSON.stringify([progress, learning, cover]);
  return !now.progress.pending && state(before) === state(now);
}
