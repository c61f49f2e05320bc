import { call } from "../api/call";
import type { Picture } from "../api/types";
import { queryClient } from "../api/queryClient";
import { useApiQuery, type ApiQuery } from "../api/useApiQuery";

const getQueryKey = (id = "") => ["picture", id];

/** Without an `id`, its value is null. */
export function usePicture(id?: string): ApiQuery<Picture | null> {
  return useApiQuery({
    queryKey: getQueryKey(id),
    queryFn: async () => (id ? await call("GetPicture", { picture: id }) : null),
  });
}

/** Caches `picture`, so that the next view renders without waiting for a request. */
export function cachePicture(picture: Picture): void {
  queryClient.setQueryData(getQueryKey(picture.id), picture);
}
