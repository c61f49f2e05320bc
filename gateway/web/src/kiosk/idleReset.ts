/** Resets the kiosk after an idle timeout. Importing this module starts the timer. */

import { clearCache } from "../api/queryClient";
import { language } from "../messages/language";
import { navigate, redirect, visit } from "../navigation/visits";

const WELCOME = "#/welcome";
const IDLE_MS = 120_000;

const defaultLanguage = language.peek();
/** The visit ids of the current visitor, and of all earlier visitors. */
const [currentVisitIds, expiredVisitIds] = [new Set<string>(), new Set<string>()];
let timer: number | undefined;

/** Clears the visitor's query, marks and language, and makes their history unreachable. */
export function resetKiosk(): void {
  clearTimeout(timer);
  for (const id of currentVisitIds) expiredVisitIds.add(id);
  currentVisitIds.clear();
  clearCache();
  language.value = defaultLanguage;
  (document.activeElement as HTMLElement | null)?.blur();
  // Pushing an entry discards the forward history.
  navigate(WELCOME);
}

function waitForIdle() {
  clearTimeout(timer);
  timer = setTimeout(resetKiosk, IDLE_MS);
}

if (location.hash) waitForIdle();
else redirect(WELCOME);

visit.subscribe(({ id }) =>
  expiredVisitIds.has(id) ? redirect(WELCOME) : currentVisitIds.add(id),
);

for (const eventType of ["pointerdown", "keydown", "input", "wheel"]) {
  addEventListener(eventType, waitForIdle, { capture: true, passive: true });
}

// A gallery's screen has no way back from another site, or from the browser's own menu.
addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("click", (event) => {
  if ((event.target as Element).closest("a[href]:not([href^='#'])")) event.preventDefault();
});
