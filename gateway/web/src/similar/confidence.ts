import type { Schemas } from "../api/types";

type Session = Schemas["Session"];
type Hit = Schemas["Hit"];

export interface HitGroups {
  /** The kind of query, if it separates real matches from hits that are only the nearest. */
  kind?: "copy" | "text";
  matches: Hit[];
  uncertain: Hit[];
}

/** A hit that was judged relevant is a match, whatever `confident` says. */
export function groupByConfidence({ query, hits, relevant }: Session): HitGroups {
  // After feedback, a search for words is ranked by the judged pictures, and no longer by the words.
  const byWords = query.text && !relevant.length;
  const kind = query.likeness === "copy" ? "copy" : byWords ? "text" : undefined;
  const isMatch = (hit: Hit) => !kind || hit.confident || relevant.includes(hit.picture.id);
  return { kind, matches: hits.filter(isMatch), uncertain: hits.filter((hit) => !isMatch(hit)) };
}
