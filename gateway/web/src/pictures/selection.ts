/** The pictures that have all of some tags, and lie in one of some documents and museums. */
export type Selection = Record<"tags" | "documents" | "museums", string[]>;

export function parseSelection(query: URLSearchParams): Selection {
  return {
    tags: query.getAll("tags"),
    documents: query.getAll("documents"),
    museums: query.getAll("museums").slice(0, 1),
  };
}

/** A selection as the navigator's calls take it. */
export function toScope({ tags, documents, museums: [museum] }: Selection) {
  return { tags, documents, museum };
}

export function hasFilters(selection: Selection): boolean {
  return Object.values(selection).flat().length > 0;
}
