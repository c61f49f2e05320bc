import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";

import { fetchCurrentAccount } from "../api/currentAccount";
import { QueryBoundary } from "../loading/QueryBoundary";
import { ACCOUNT_QUERY_KEY } from "../api/queryClient";
import { useApiQuery } from "../api/useApiQuery";
import { text } from "../messages/text";
import { matchPath } from "../navigation/urlPatterns";
import { KIOSK } from "../navigation/kiosk";
import { updateQuery, visit, type Visit } from "../navigation/visits";
import { dismissNotice } from "../ui/notices";
import { Toast } from "../ui/Toast";
import { getSlotEntries } from "./areas";
import { AppHeader } from "./AppHeader";
import { NotFoundView } from "./NotFoundView";
import { restoreScroll } from "./restoreScroll";

const VIEWS = getSlotEntries("views")
  .filter(({ kiosk }) => kiosk !== (KIOSK ? "never" : "only"))
  .sort((a, b) => Number(b.kiosk === "only") - Number(a.kiosk === "only"));

let visited = "";
visit.subscribe(({ id }) => {
  // A notice belongs to the view that showed it.
  if (id !== visited) dismissNotice();
  visited = id;
});

document.documentElement.toggleAttribute("data-kiosk", KIOSK);

export function App() {
  const identity = useApiQuery({
    queryKey: ACCOUNT_QUERY_KEY,
    queryFn: fetchCurrentAccount,
    refetchOnWindowFocus: false,
  });
  const main = useRef<HTMLElement>(null);
  const current = visit.value;
  const overlay = getSlotEntries("overlays").find(
    ({ name }) => name === current.query.get("overlay"),
  );
  const [Frame = AppHeader] = KIOSK ? getSlotEntries("kiosk") : [];

  useLayoutEffect(() => {
    // The link that was followed is gone, so the keyboard starts again from the new view.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    return restoreScroll(current.scroll);
  }, [current.id]);

  return (
    <>
      {!KIOSK && (
        <button class="button skip" onClick={() => main.current?.focus()}>
          {text.skip}
        </button>
      )}
      <Frame />
      <main ref={main} tabIndex={-1}>
        <QueryBoundary load={identity}>{() => <View {...current} />}</QueryBoundary>
      </main>
      {overlay && identity.data && (
        <overlay.Component
          query={current.query}
          onClose={() => updateQuery({ overlay: undefined })}
        />
      )}
      <Toast />
    </>
  );
}

function View({ id, path, query }: Visit) {
  const broken = useRef("");
  useErrorBoundary((error) => {
    console.error(error);
    broken.current = id;
  });
  if (broken.current === id) return <NotFoundView title={text.problems.unexpected} />;

  for (const { path: pattern, Component } of VIEWS) {
    const names = matchPath(pattern, path);
    if (names) return <Component {...names} visit={id} query={query} />;
  }
  return <NotFoundView title={text.problems.notFound} />;
}
