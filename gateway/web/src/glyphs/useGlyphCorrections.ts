import { useRef, useState } from "preact/hooks";

import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { Box, Schemas } from "../api/types";
import { isSameBox } from "../editor/boxes";
import type { ApiQuery } from "../api/useApiQuery";
import { showWarning } from "../ui/notices";

type Cut = Schemas["PageGlyphs"];

interface Exchange {
  remove: Box[];
  add: Box[];
}

/** Replaces selected glyph boxes through a serial request queue, with undo. */
export function useGlyphCorrections(page: string, cut: Cut, load: ApiQuery<Cut>) {
  const [selected, select] = useState<Box[]>([]);
  const [done, setDone] = useState<Exchange[]>([]);
  const [waiting, setWaiting] = useState(0);
  const queue = useRef(Promise.resolve());
  const latest = useRef(cut);
  latest.current = cut;

  async function send({ remove, add }: Exchange) {
    const { glyphs, version } = latest.current;
    const indexes = remove.map((gone) => glyphs.findIndex(({ box }) => isSameBox(box, gone)));
    latest.current = await call("CorrectGlyphs", { page, version, remove: indexes, add });
    load.setData(latest.current);
  }

  function resetAfterError(error: unknown) {
    showWarning(toApiError(error).message);
    select([]);
    setDone([]);
    load.refetch();
  }

  function make(exchange: Exchange, history: Exchange[]) {
    select(exchange.add);
    setDone(history);
    setWaiting((count) => count + 1);
    queue.current = queue.current
      .then(() => send(exchange))
      .catch(resetAfterError)
      .finally(() => setWaiting((count) => count - 1));
  }

  const last = done.at(-1);
  return {
    selected,
    select,
    busy: waiting > 0,
    exchange: (remove: Box[], add: Box[]) => make({ remove, add }, [...done, { remove, add }]),
    undo: last && (() => make({ remove: last.add, add: last.remove }, done.slice(0, -1))),
  };
}
