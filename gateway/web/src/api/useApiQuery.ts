import {
  hashKey,
  useInfiniteQuery,
  useQuery,
  type QueryKey,
  type UseQueryOptions,
} from "@tanstack/preact-query";
import { useEffect, useRef } from "preact/hooks";

import { toApiError, type ApiError } from "./errors";
import { queryClient, refetchQueries, setQueryData } from "./queryClient";

export interface QueryResult<T> {
  data: T | undefined;
  error: ApiError | undefined;
  refetch: () => void;
}

export interface ApiQuery<T> extends QueryResult<T> {
  setData: (data: T) => void;
}

interface CommonOptions<T> {
  queryKey: QueryKey;
  /** Milliseconds until the next poll, or `undefined` to stop. A hidden tab does not poll. */
  getPollInterval?: (data: T) => number | undefined;
  /** The query is refetched in the background whenever this value changes. */
  refetchOn?: string | number;
}

interface ApiQueryOptions<T>
  extends
    CommonOptions<T>,
    Pick<
      UseQueryOptions<T, ApiError>,
      "enabled" | "gcTime" | "refetchOnWindowFocus" | "structuralSharing"
    > {
  queryFn: () => Promise<T>;
  /** Returns the data of the previous `queryKey` until that of the new one arrives. */
  keepPreviousData?: boolean;
}

interface PagedQueryOptions<Item> extends CommonOptions<Item[]> {
  /** `next` is the token of the next page, and is empty on the last page. */
  queryFn: (pageToken: string) => Promise<{ items: Item[]; next: string }>;
}

const POLL_RETRY_MS = 3000;

/** `useQuery` with the API's error type and polling rules. `queryFn` must not return `undefined`. */
export function useApiQuery<T>(options: ApiQueryOptions<T>): ApiQuery<T> {
  const { queryKey, queryFn, keepPreviousData } = options;
  const { data, error } = useQuery<T, ApiError>(
    {
      ...options,
      queryFn: () => queryFn().catch(throwApiError),
      placeholderData: keepPreviousData ? (previous) => previous : undefined,
      refetchInterval: ({ state }) => getRefetchInterval(options, state.data, state.error),
    },
    queryClient,
  );
  return {
    data,
    error: error ?? undefined,
    refetch: useRefetch(options),
    setData: (newData) => setQueryData(queryKey, newData),
  };
}

/** Loads the first page of a list. `loadMore` loads the next, and is `undefined` after the last. */
export function usePagedQuery<Item>(options: PagedQueryOptions<Item>) {
  const joinPages = (pages?: { items: Item[] }[]) => pages?.flatMap(({ items }) => items);
  const result = useInfiniteQuery(
    {
      queryKey: options.queryKey,
      queryFn: ({ pageParam }) => options.queryFn(pageParam).catch(throwApiError),
      initialPageParam: "",
      getNextPageParam: ({ next }) => next || undefined,
      refetchInterval: ({ state }) =>
        getRefetchInterval(options, joinPages(state.data?.pages), state.error as ApiError | null),
    },
    queryClient,
  );
  const { data, error, hasNextPage, isFetchingNextPage, fetchNextPage } = result;
  function loadMore() {
    if (!isFetchingNextPage) void fetchNextPage();
  }
  return {
    data: joinPages(data?.pages),
    error: (error as ApiError | null) ?? undefined,
    refetch: useRefetch(options),
    loadMore: hasNextPage ? loadMore : undefined,
  };
}

/** Returns a function that refetches the query, and calls it whenever `refetchOn` changes. */
function useRefetch<T>({ queryKey, refetchOn }: CommonOptions<T>): () => void {
  const refetch = () => refetchQueries({ queryKey, exact: true });
  const keyHash = hashKey(queryKey);
  const previous = useRef({ keyHash, refetchOn });
  useEffect(() => {
    if (previous.current.keyHash === keyHash && previous.current.refetchOn !== refetchOn) refetch();
    previous.current = { keyHash, refetchOn };
  }, [keyHash, refetchOn]);
  return refetch;
}

function getRefetchInterval<T>(
  { getPollInterval }: CommonOptions<T>,
  data: T | undefined,
  error: ApiError | null,
): number | false {
  if (!getPollInterval || error?.isClientError) return false;
  if (error) return POLL_RETRY_MS;
  return data !== undefined && (getPollInterval(data) ?? false);
}

function throwApiError(error: unknown): never {
  throw toApiError(error);
}
