import { call } from "../api/call";
import { urls } from "../navigation/urls";
import { navigate, visit } from "../navigation/visits";
import { parseSelection, type Selection } from "../pictures/selection";

export const IMAGE = "M4 5h16v14H4zm0 11 5-5 4 4 2.5-2.5L20 17m-4.5-8h.01";

/** The latest image that was searched with. The server keeps none that it could show. */
let latest: { upload: string; preview: string } | undefined;

export function getPreviewUrl(upload: string): string | undefined {
  return latest?.upload === upload ? latest.preview : undefined;
}

export async function searchByImage(file: File): Promise<void> {
  const { id: upload } = await call("UploadImage", { file });
  if (latest) URL.revokeObjectURL(latest.preview);
  latest = { upload, preview: URL.createObjectURL(file) };
  navigate(urls.search({ upload, ...getCurrentSelection() }));
}

/** A search started from the search view keeps its tag and document filters. */
export function getCurrentSelection(): Selection {
  const { path, query } = visit.value;
  return parseSelection(path === "/search" ? query : new URLSearchParams());
}
