import type { Schemas } from "../api/types";

type Session = Schemas["Session"];

/**
 * What the marks say that the session does not know yet. A hit above the last new mark was passed
 * over, so it is wrong; those below may never have been seen. A mark taken off leaves no judgement.
 */
export function getNewJudgements(session: Session, marked: string[]) {
  const ranking = getRanking(session);
  const relevant = marked.filter((id) => !session.relevant.includes(id));
  const seen = ranking.findLastIndex((id) => relevant.includes(id)) + 1;
  const judged = new Set([...marked, ...session.relevant, ...session.irrelevant]);
  return {
    relevant,
    shown: ranking.slice(0, seen).filter((id) => !judged.has(id)),
    unjudged: session.relevant.filter((id) => !marked.includes(id)),
  };
}

/** The marks, with every hit between the latest of them and `picture`. */
export function markRange(session: Session, marked: string[], picture: string): string[] {
  const ranking = getRanking(session);
  const latest = ranking.findIndex((id) => id === marked.at(-1));
  const ends = [Math.max(latest, 0), ranking.indexOf(picture)];
  return [...new Set([...marked, ...ranking.slice(Math.min(...ends), Math.max(...ends) + 1)])];
}

/** The session, with the pictures that may deserve its tags next straight after the right ones. */
export function mergeOffer(session: Session, offer: Schemas["Offer"]): Session {
  if (offer.dry || session.query.order === "date") return session;
  const right = session.hits.filter(({ picture }) => session.relevant.includes(picture.id));
  const hits = [...right, ...offer.hits, ...session.hits];
  return { ...session, hits: [...new Map(hits.map((hit) => [hit.picture.id, hit])).values()] };
}

function getRanking(session: Session): string[] {
  return session.hits.map(({ picture }) => picture.id);
}
