import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";

import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { Change, Schemas } from "../api/types";
import { useApiQuery, type ApiQuery } from "../api/useApiQuery";
import { useHistoryState } from "../navigation/visits";
import { latestChangeId, undone } from "../pictures/changes";
import { groupByConfidence, type HitGroups } from "./confidence";
import { markRange, getNewJudgements, mergeOffer } from "./judgements";
import { LIKENESSES, type Likeness, type SearchRequest } from "./searchRequest";

type Session = Schemas["Session"];

/** `data.hits` are those on screen, in that order, so a hidden hit never counts as skipped. */
export interface MarkedSession extends ApiQuery<Session> {
  /** All the hits, including the hidden ones. */
  groups?: HitGroups;
  showsUncertain: boolean;
  showUncertain: () => void;
  /** Unique to each search request of each visit. */
  key: string;
  /** The hits that are marked as right, whether or not the session has been told. */
  marked: string[];
  /** The hits that count as wrong, or will at the next refinement. */
  wrong: string[];
  /** Whether the marks differ from the session's. */
  hasUnsentMarks: boolean;
  /** The latest tagging, until another change may have altered its pictures' tags. */
  latestTagging?: Change;
  toggle: (picture: string) => void;
  markThrough: (picture: string) => void;
  refine: () => Promise<void>;
  undoFeedback: () => Promise<void>;
  restart: () => Promise<void>;
  /** Brings forward the pictures that most likely go with the marked ones. False if there are none. */
  offer: () => Promise<boolean>;
  /** Tags the query and the marked pictures. With no `tags`, it spreads the query's own. */
  tagAll: (tags: string[]) => Promise<Change>;
}

/** What the server uses when no likeness is asked for, once a session has shown it. */
export const defaultLikeness = signal<Likeness>();

/** The feedback session of a search, and its marks. Both survive Back and reload. */
export function useSession(visit: string, searchRequest: SearchRequest): MarkedSession {
  const key = `session/${visit}/${JSON.stringify(searchRequest)}`;
  const [sessionId, setSessionId] = useHistoryState(key, "");
  const [marked, setMarked] = useHistoryState<string[]>(`${key}/marked`, []);
  const [tagged, setTagged] = useState<{ session: string; change: Change }>();
  const load = useApiQuery({
    queryKey: [key],
    queryFn: () => resumeSession(sessionId, searchRequest),
    // A refetch would discard the order of the offered hits, or replace an expired session.
    refetchOnWindowFocus: false,
  });
  const [showsUncertain, setShowsUncertain] = useHistoryState(`${key}/uncertain`, false);
  const showUncertain = () => setShowsUncertain(() => true);
  const { data: loaded, setData } = load;
  const groups = loaded && groupByConfidence(loaded);
  const hits = groups ? [...groups.matches, ...(showsUncertain ? groups.uncertain : [])] : [];
  const session = loaded && { ...loaded, hits };
  const id = session?.id ?? "";

  useLayoutEffect(() => {
    if (!session) return;
    setSessionId(() => id);
    if (searchRequest.likeness) return;
    defaultLikeness.value = LIKENESSES.find((name) => name === session.query.likeness);
  }, [id]);

  const judgements = session && getNewJudgements(session, marked);
  const hasUnsentMarks = Boolean(judgements?.relevant.length || judgements?.unjudged.length);
  const judge = () => call("GiveFeedback", { session: id, ...judgements });

  async function sendMarks() {
    const judged = loaded && !hasUnsentMarks ? loaded : await judge();
    setData(judged);
    return judged;
  }

  function showOffer(judged: Session, offer: Schemas["Offer"]) {
    setData(mergeOffer(judged, offer));
    if (!offer.dry && offer.hits.length) showUncertain();
  }

  function resetTo(earlier: Session) {
    setData(earlier);
    setMarked(() => earlier.relevant);
  }

  return {
    ...load,
    data: session,
    groups,
    showsUncertain,
    showUncertain,
    key,
    marked,
    wrong: [...(session?.irrelevant ?? []), ...(judgements?.shown ?? [])].filter(
      (picture) => !marked.includes(picture),
    ),
    hasUnsentMarks,
    latestTagging:
      tagged?.session === id &&
      tagged.change.id === latestChangeId.value &&
      !undone.value.includes(tagged.change.id)
        ? tagged.change
        : undefined,
    toggle: (picture) =>
      setMarked((last) =>
        last.includes(picture) ? last.filter((other) => other !== picture) : [...last, picture],
      ),
    markThrough: (picture) => {
      if (session) setMarked((last) => markRange(session, last, picture));
    },
    refine: async () => setData(await judge()),
    undoFeedback: async () => resetTo(await call("UndoFeedback", { session: id })),
    restart: async () => resetTo(await call("CreateSession", searchRequest)),
    offer: async () => {
      const judged = await sendMarks();
      const next = await call("OfferNext", { session: id });
      showOffer(judged, next);
      return !next.dry;
    },
    tagAll: async (tags) => {
      const judged = await sendMarks();
      const change = await call("Propagate", { session: id, tags });
      showOffer(judged, change.next);
      setTagged({ session: id, change });
      return change;
    },
  };
}

async function resumeSession(session: string, searchRequest: SearchRequest) {
  try {
    if (session) return await call("GetSession", { session });
  } catch (error) {
    // It has expired, or another account began it.
    if (!toApiError(error).isClientError) throw error;
  }
  return call("CreateSession", searchRequest);
}
