import { useState } from "preact/hooks";

import { call } from "../api/call";
import type { Box, Page, Picture } from "../api/types";
import { getRegions } from "../reader/Regions";
import { getDefaultCut, splitBox, type Cut } from "./boxes";
import { undoCorrection } from "./undoCorrection";
import { useCorrections, type Correction } from "./useCorrections";

export const KINDS = ["picture", "initial", "ornament"] as const;

export type Tool = { name: "draw"; parent?: string } | { name: "split"; cut: Cut };

interface Changes {
  updates?: { picture: string; kind?: Picture["kind"] }[];
  deletes?: string[];
}

export type Editing = ReturnType<typeof useEditing>;

/** The selection and the actions on it. An unavailable action is `undefined`. */
export function useEditing(page: Page, first: string | null, onChange: (page: Page) => void) {
  const corrections = useCorrections(page, onChange);
  const [ids, setIds] = useState(first ? [first] : []);
  const [tool, setTool] = useState<Tool>();

  const { draft } = corrections;
  const regions = getRegions(page).map((region) =>
    region.id === draft?.picture ? { ...region, box: draft.box } : region,
  );
  const selected = ids.flatMap((id) => regions.filter((region) => region.id === id));
  const [firstSelected, ...others] = selected;
  const only = others.length ? undefined : firstSelected;

  function select(next: string[]) {
    setTool(undefined);
    setIds(next);
  }

  /** Afterwards, what the correction drew or changed is selected. */
  function applyCorrection(send: () => Promise<Correction>) {
    setTool(undefined);
    void corrections.correct(send).then((made) => made && setIds(made.pictures.slice(0, 1)));
  }

  /** One action on several regions is one correction, so one undo reverts it. */
  function createBatchAction(targets: Picture[], getChanges: (pictureIds: string[]) => Changes) {
    if (!targets.length) return undefined;
    const changes = getChanges(targets.map(({ id }) => id));
    return () => void corrections.correct(() => call("CorrectPage", { page: page.id, ...changes }));
  }

  return {
    ...corrections,
    regions,
    selected,
    only,
    tool,
    setTool,
    select,
    toggle: (id: string) =>
      select(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    beginDrawing: () => setTool(tool?.name === "draw" ? undefined : { name: "draw" }),
    beginObject: only && (() => setTool({ name: "draw", parent: only.parent || only.id })),
    beginSplit: only && (() => setTool({ name: "split", cut: getDefaultCut(only.box) })),
    draw: (box: Box) => {
      const parent = tool?.name === "draw" ? tool.parent : undefined;
      applyCorrection(() => call("DrawPicture", { page: page.id, box, parent }));
    },
    split:
      only && tool?.name === "split"
        ? () =>
            applyCorrection(() =>
              call("SplitPicture", { picture: only.id, boxes: splitBox(only.box, tool.cut) }),
            )
        : undefined,
    merge:
      firstSelected && !only
        ? () =>
            applyCorrection(() =>
              call("MergePictures", {
                picture: firstSelected.id,
                others: others.map(({ id }) => id),
              }),
            )
        : undefined,
    retype: (kind: (typeof KINDS)[number]) =>
      createBatchAction(
        selected.filter((region) => !region.parent && region.kind !== kind),
        (pictureIds) => ({ updates: pictureIds.map((picture) => ({ picture, kind })) }),
      ),
    confirm: createBatchAction(
      selected.filter(({ confirmed }) => !confirmed),
      (pictureIds) => ({ updates: pictureIds.map((picture) => ({ picture })) }),
    ),
    remove: createBatchAction(selected, (deletes) => ({ deletes })),
    undo: () => applyCorrection(() => undoCorrection(page.id)),
  };
}
