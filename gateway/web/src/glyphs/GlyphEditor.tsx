import { useState } from "preact/hooks";

import type { Box, Schemas } from "../api/types";
import { Action, ICONS } from "../editor/Action";
import { isSameBox, NUDGES, splitBox, getBoundingBox, type Cut } from "../editor/boxes";
import "../editor/Editor.css";
import { SplitControls } from "../editor/SplitControls";
import { text as editor } from "../editor/text";
import { useHandles } from "../editor/useHandles";
import type { ApiQuery } from "../api/useApiQuery";
import { text as sharedText } from "../messages/text";
import { updateQuery } from "../navigation/visits";
import { getBoxStyle } from "../pictures/boxStyle";
import { OnPage } from "../reader/OnPage";
import type { ReaderModeProps } from "../shell/area";
import { useKeys, type Keys } from "../ui/useKeys";
import { GlyphLayer } from "./GlyphLayer";
import { text } from "./text";
import { useGlyphCorrections } from "./useGlyphCorrections";

type Props = ReaderModeProps & {
  cut: Schemas["PageGlyphs"];
  load: ApiQuery<Schemas["PageGlyphs"]>;
};

/** How many presses of an arrow move a glyph by its own size. */
const STEPS = 12;

/** Edits the glyph boxes of a page. */
export function GlyphEditor({ page, zoom, cut, load }: Props) {
  const { selected, select, busy, exchange, undo } = useGlyphCorrections(page.id, cut, load);
  const [tool, setTool] = useState<"drawing" | Cut>();
  const only = selected.length === 1 ? selected[0] : undefined;
  const line = typeof tool === "object" ? tool : undefined;

  function replace(add: Box[], remove = selected) {
    setTool(undefined);
    exchange(remove, add);
  }

  function pick(boxes: Box[]) {
    setTool(undefined);
    select(boxes);
  }

  const draw = () => setTool(tool === "drawing" ? undefined : "drawing");
  const remove = selected.length ? () => replace([]) : undefined;
  const merge = selected.length > 1 ? () => replace([getBoundingBox(selected)]) : undefined;
  const beginSplit =
    only && (() => setTool({ along: cut.writing === "vertical-rl" ? "y" : "x", at: 0.5 }));
  const split = only && line && (() => replace(splitBox(only, line)));

  useHandles(zoom, page, tool === "drawing" ? tool : line ? undefined : only, {
    onTap: () => undefined,
    onDraw: (box) => replace([box], []),
    onReshape: (box) => replace([box]),
  });

  const keys: Keys = {
    d: draw,
    s: beginSplit,
    enter: document.activeElement?.tagName !== "BUTTON" && split,
    m: merge,
    delete: remove,
    backspace: remove,
    "mod+z": undo,
    escape: () => pick(tool ? selected : []),
  };
  for (const [key, nudge] of NUDGES) {
    keys[`alt+${key}`] = (event) => {
      if (!only || (event.repeat && busy)) return;
      const box = nudge(only, Math.ceil(Math.min(only.width, only.height) / STEPS), page);
      if (!isSameBox(box, only)) replace([box]);
    };
  }
  useKeys(keys);

  return (
    <div class="glyph-panel" aria-busy={busy}>
      <GlyphLayer
        page={page}
        zoom={zoom}
        glyphs={cut.glyphs}
        marked={selected}
        outlined
        onMark={pick}
      />
      <OnPage zoom={zoom}>
        {only &&
          line &&
          splitBox(only, line).map((box, index) => (
            <span key={index} class="outline" style={getBoxStyle(box, page)} />
          ))}
      </OnPage>
      <div class="side-head">
        <h2>{text.cut.title}</h2>
        <button
          class="button small"
          onClick={() => updateQuery({ cut: undefined }, { step: true })}
        >
          {text.cut.done}
        </button>
      </div>
      {line ? (
        <SplitControls cut={line} onCut={setTool} onSplit={split} />
      ) : (
        <div class="selection-actions">
          <Action icon={ICONS.split} label={editor.split} onClick={beginSplit} />
          <Action icon={ICONS.merge} label={editor.merge} onClick={merge} />
          <Action icon="plus" label={editor.draw} pressed={tool === "drawing"} onClick={draw} />
          <Action icon="bin" label={sharedText.delete} onClick={remove} />
          <Action icon="undo" label={editor.undo} onClick={undo} />
        </div>
      )}
      <p class="muted" role="status">
        {tool === "drawing" ? text.cut.drag : text.cut.guide}
      </p>
      <small class="muted for-keyboards">{text.cut.keys}</small>
    </div>
  );
}
