import { useId, useRef, useState } from "preact/hooks";

import type { Box, Page, Schemas } from "../api/types";
import { ARROWS, isSameBox } from "../editor/boxes";
import { getBoxStyle } from "../pictures/boxStyle";
import type { DeepZoom } from "../reader/deepZoom";
import { OnPage } from "../reader/OnPage";
import "./GlyphLayer.css";
import { findNeighbour, createRange, toggleRange, sliceRange, type IndexRange } from "./ranges";
import { text } from "./text";

interface Props {
  page: Page;
  zoom: DeepZoom;
  glyphs: Schemas["Glyph"][];
  marked: Box[];
  /** Shows the box of every glyph, and not only of the one under the pointer. */
  outlined?: boolean;
  onMark: (boxes: Box[]) => void;
}

/** A page's glyphs, of which a run can be marked: by dragging, by taps or with the keyboard. */
export function GlyphLayer({ page, zoom, glyphs, marked, outlined, onMark }: Props) {
  const id = useId();
  const [cursor, setCursor] = useState<number>();
  const [dragged, setDragged] = useState<IndexRange>();
  const hovered = useRef(0);
  const boxes = glyphs.map(({ box }) => box);
  const indexes = marked
    .map((item) => boxes.findIndex((box) => isSameBox(box, item)))
    .filter((index) => index >= 0);
  const run: IndexRange | undefined = indexes.length
    ? [Math.min(...indexes), Math.max(...indexes)]
    : undefined;
  const active = Math.min(cursor ?? run?.[1] ?? 0, boxes.length - 1);
  const highlighted = dragged ? sliceRange([...boxes.keys()], dragged) : indexes;

  function mark(index: number, next: IndexRange | undefined) {
    setCursor(index);
    onMark(sliceRange(boxes, next));
  }

  function extendSelection(index: number) {
    const anchor = run?.includes(active) ? run[0] + run[1] - active : (run?.[0] ?? active);
    mark(index, createRange(anchor, index));
  }

  function handlePointerDown(event: PointerEvent, index: number) {
    if (event.pointerType !== "mouse" || event.button) return;
    // The viewer would pan.
    event.stopPropagation();
    setDragged([index, index]);
    const release = ({ shiftKey }: PointerEvent) => {
      const end = hovered.current;
      setDragged(undefined);
      if (end !== index) mark(end, createRange(index, end));
      else if (shiftKey && run) extendSelection(index);
      else mark(index, toggleRange(run, index));
    };
    hovered.current = index;
    addEventListener("pointerup", release, { once: true, capture: true });
  }

  function handlePointerEnter(index: number) {
    hovered.current = index;
    setDragged((last) => last && createRange(last[0], index));
  }

  function handleKeyDown(event: KeyboardEvent) {
    const { key, shiftKey, altKey } = event;
    if (key === " " || key === "Enter") mark(active, toggleRange(run, active));
    else if (key in ARROWS && !altKey) {
      const next = findNeighbour(boxes, active, key as keyof typeof ARROWS);
      zoom.reveal(boxes[next] as Box);
      if (shiftKey) extendSelection(next);
      else setCursor(next);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  if (!glyphs.length) return null;
  return (
    <OnPage zoom={zoom}>
      <div
        class="glyph-layer"
        role="listbox"
        tabIndex={0}
        aria-label={text.glyphs}
        aria-multiselectable
        aria-activedescendant={`${id}-${active}`}
        data-outlined={outlined}
        onKeyDown={handleKeyDown}
      >
        {glyphs.map(({ box, number, corrected }, index) => (
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-label={text.glyph(number)}
            aria-selected={highlighted.includes(index)}
            data-active={index === active}
            data-corrected={corrected}
            style={getBoxStyle(box, page)}
            onPointerDown={(event) => handlePointerDown(event, index)}
            onPointerEnter={() => handlePointerEnter(index)}
            onClick={() => mark(index, toggleRange(run, index))}
          />
        ))}
      </div>
    </OnPage>
  );
}
