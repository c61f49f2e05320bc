import { useEffect, useRef, useState } from "preact/hooks";

import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { Box, Page, Schemas } from "../api/types";
import { showWarning } from "../ui/notices";

export type Correction = Schemas["Correction"];

export interface Corrections {
  busy: boolean;
  /** A region's box as it is being moved, which the server does not have yet. */
  draft?: { picture: string; box: Box };
  /** Queues a correction. Resolves to `undefined` if the server rejects it. */
  correct: (send: (page: Page) => Promise<Correction>) => Promise<Correction | undefined>;
  /** Key presses that follow each other closely make one correction, and one step to undo. */
  reshape: (picture: string, box: Box, soon?: boolean) => void;
}

const DEBOUNCE_MS = 600;

export function useCorrections(page: Page, onChange: (page: Page) => void): Corrections {
  const [waiting, setWaiting] = useState(0);
  const [draft, setDraft] = useState<Corrections["draft"]>();
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const unsent = useRef<{ picture: string; timer: number; send: () => void }>(null);
  const latest = useRef({ page, onChange });
  latest.current = { page, onChange };

  function flush() {
    const last = unsent.current;
    unsent.current = null;
    clearTimeout(last?.timer);
    last?.send();
  }

  function correct(send: (page: Page) => Promise<Correction>) {
    flush();
    setWaiting((count) => count + 1);
    const done = queue.current
      .then(async () => {
        const correction = await send(latest.current.page);
        latest.current.page = correction.page;
        latest.current.onChange(correction.page);
        return correction;
      })
      .catch((error: unknown) => {
        showWarning(toApiError(error).message);
        return undefined;
      })
      .finally(() => setWaiting((count) => count - 1));
    queue.current = done;
    return done;
  }

  function reshape(picture: string, box: Box, soon = false) {
    if (unsent.current?.picture !== picture) flush();
    clearTimeout(unsent.current?.timer);
    const next = { picture, box };
    const send = () =>
      void correct(() => call("UpdatePicture", next)).then(() =>
        setDraft((last) => (last === next ? undefined : last)),
      );
    setDraft(next);
    unsent.current = { picture, send, timer: setTimeout(flush, soon ? DEBOUNCE_MS : 0) };
  }

  useEffect(() => flush, []);
  return { busy: waiting > 0 || draft !== undefined, draft, correct, reshape };
}
