import { call } from "../api/call";
import { useApiQuery } from "../api/useApiQuery";
import { text } from "./text";

const TAG_ID = /^[0-9a-f]{24}$/;

/** Resolves the ids, names and former names in a URL. */
export function useResolvedTags(references: string[]) {
  const resolveTags = async () =>
    references.length ? (await call("ResolveTags", { tags: references })).tags : [];
  return useApiQuery({ queryKey: ["tags", "resolved", references], queryFn: resolveTags });
}

/** The current name of each of `references`, for display. A keyword is marked as one. */
export function useTagNames(references: string[]): string[] {
  const resolved = useResolvedTags(references).data;
  return references.map((reference, index) => {
    const tag = resolved?.[index];
    if (tag?.name) return tag.keyword ? text.keyword(tag.name) : tag.name;
    if (TAG_ID.test(reference)) return tag ? text.missingTag : "…";
    return reference.replace(/^keyword:/, "");
  });
}
