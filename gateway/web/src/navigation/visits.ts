import { signal } from "@preact/signals";
import { useState } from "preact/hooks";

import { buildUrl, type Parameters } from "./urlPatterns";

/** A history entry of one view. Back and reload restore the same `id`. */
export interface Visit {
  id: string;
  path: string;
  query: URLSearchParams;
  /** How far the window was scrolled when the visit was last left. */
  scroll: number;
}

interface HistoryState {
  id: string;
  kept: Record<string, unknown>;
}

const scrolls = new Map<string, number>();

export const visit = signal(readVisit());

history.scrollRestoration = "manual";
addEventListener("popstate", updateVisit);

export function navigate(target: string): void {
  history.pushState(null, "", target);
  updateVisit();
}

/** Navigates to `target`, replacing the current history entry. */
export function redirect(target: string): void {
  history.replaceState(null, "", target);
  updateVisit();
}

/** The current query parameters, merged with `changes`. */
export function mergeQuery(changes: Parameters): Parameters {
  const { query } = visit.value;
  const present = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
  return { ...present, ...changes };
}

/** Updates query parameters within the visit. `step` adds a history entry. */
export function updateQuery(changes: Parameters, { step = false } = {}): void {
  const target = buildUrl(`#${visit.value.path}`, mergeQuery(changes));
  history[step ? "pushState" : "replaceState"](history.state, "", target);
  updateVisit();
}

/** State in `history.state`, which survives Back and reload but is not in the URL. */
export function useHistoryState<T>(name: string, initial: T) {
  const { id } = visit.value;
  const [, forceRender] = useState({});
  const getValue = () => (getHistoryState().kept[name] as T | undefined) ?? initial;

  function setValue(change: (last: T) => T) {
    // A reply can arrive after the visit is over.
    if (getHistoryState().id !== id) return;
    history.replaceState(
      { id, kept: { ...getHistoryState().kept, [name]: change(getValue()) } },
      "",
    );
    forceRender({});
  }

  return [getValue(), setValue] as const;
}

function updateVisit() {
  scrolls.set(visit.peek().id, scrollY);
  visit.value = readVisit();
}

function readVisit(): Visit {
  const { id } = getHistoryState();
  const [, path = "", query] = /^#?\/?([^?]*)(.*)$/.exec(location.hash) ?? [];
  return { id, path: `/${path}`, query: new URLSearchParams(query), scroll: scrolls.get(id) ?? 0 };
}

function getHistoryState(): HistoryState {
  if (!history.state) history.replaceState({ id: Math.random().toString(36), kept: {} }, "");
  return history.state as HistoryState;
}
