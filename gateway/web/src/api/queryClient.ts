import {
  notifyManager,
  QueryCache,
  QueryClient,
  type QueryFilters,
  type QueryKey,
} from "@tanstack/preact-query";
import { options } from "preact";

import { ApiError } from "./errors";

export const ACCOUNT_QUERY_KEY = ["me"];

const EXCEPT_ACCOUNT: QueryFilters = {
  predicate: ({ queryKey }) => queryKey[0] !== ACCOUNT_QUERY_KEY[0],
};

// `useQuery` fetches in an effect, which Preact would otherwise delay until after the next frame.
options.requestAnimationFrame = (runEffects) => queueMicrotask(runEffects);
// New data must render together with the end of the busy state of the mutation that returned it.
notifyManager.setScheduler((notify) => queueMicrotask(notify));

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    // After a 4xx status the cached data is deleted or forbidden, and must leave the screen.
    onError: (error, query) => {
      if (error instanceof ApiError && error.isClientError) query.setState({ data: undefined });
    },
  }),
  defaultOptions: {
    queries: {
      gcTime: 30 * 60_000,
      retry: false,
      // A server on the same computer is reachable while the browser reports being offline.
      networkMode: "always",
      // A refetch could unmount the row that owns an open dialog, and discard the dialog's input.
      refetchOnWindowFocus: () => !document.querySelector("dialog[open]"),
    },
  },
});

/** Refetches the matching queries. Requests in flight may predate the change, so are cancelled. */
export function refetchQueries(filters: QueryFilters): void {
  void queryClient.cancelQueries(filters).then(() => queryClient.invalidateQueries(filters));
}

/** Refetches the queries whose key starts with `group`, after a mutation that affects them. */
export function invalidateGroup(group: "contents" | "notes" | "piles" | "tags"): void {
  refetchQueries({ queryKey: [group] });
}

/** Stores the response of a mutation, and cancels any request that would overwrite it. */
export function setQueryData(queryKey: QueryKey, data: unknown): void {
  void queryClient.cancelQueries({ queryKey, exact: true });
  queryClient.setQueryData(queryKey, data);
}

export function clearCache(): void {
  queryClient.removeQueries(EXCEPT_ACCOUNT);
}

/** Removes the data that is not on screen from the cache, and refetches the rest. */
export function invalidateCache(): void {
  queryClient.removeQueries({ type: "inactive" });
  refetchQueries(EXCEPT_ACCOUNT);
}
