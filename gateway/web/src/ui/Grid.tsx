import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { clamp } from "./clamp";
import "./Grid.css";
import { useRows } from "./useRows";

export interface GridProps<Item> {
  label: string;
  items: Item[];
  /** May set `--cell` (least width), `--ratio` (height over width) and `--caption` (more height). */
  class?: string;
  busy?: boolean;
  /** Is called when the last row comes near, to fetch more. */
  onEnd?: () => void;
  children: (item: Item, index: number) => ComponentChildren;
}

const CONTROLS = "a[href], button, input";

/**
 * Cells of one size, of which only those near the window exist. The grid is one stop for Tab,
 * and the arrows, Home, End, Page Up and Page Down move within it.
 */
export function Grid<Item extends { id: string }>(props: GridProps<Item>) {
  const { items, children, onEnd } = props;
  const list = useRef<HTMLOListElement>(null);
  const { columns, height, first, last, perScreen } = useRows(list);
  const [selected, setSelected] = useState(0);
  const moved = useRef(false);

  const active = Math.min(selected, items.length - 1);
  const [start, end] = [first * columns, Math.min(last * columns, items.length)];
  const indexes = Array.from({ length: Math.max(end - start, 0) }, (_, step) => start + step);
  // The active cell stays, so that scrolling does not take the focus away.
  if (active >= 0 && !indexes.includes(active))
    indexes[active < start ? "unshift" : "push"](active);

  useLayoutEffect(() => {
    for (const control of list.current?.querySelectorAll<HTMLElement>(CONTROLS) ?? []) {
      control.tabIndex = control.closest("[data-active]") ? 0 : -1;
    }
    if (!moved.current) return;
    moved.current = false;
    list.current?.querySelector("[data-active]")?.querySelector<HTMLElement>(CONTROLS)?.focus();
  });

  useEffect(() => {
    if (end && end === items.length) onEnd?.();
  }, [end === items.length, items.length]);

  function move(event: KeyboardEvent) {
    const step = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -columns * perScreen,
      PageDown: columns * perScreen,
      Home: -items.length,
      End: items.length,
    }[event.key];
    const typing = (event.target as Element).matches("input:not([type=checkbox]), textarea");
    if (!step || typing || event.altKey || event.metaKey || event.defaultPrevented) return;
    event.preventDefault();
    const next = clamp(active + step, 0, items.length - 1);
    moved.current = next !== active;
    setSelected(next);
  }

  return (
    <ol
      ref={list}
      class={`grid ${props.class ?? ""}`}
      aria-label={props.label}
      aria-busy={props.busy}
      style={{ height: `${Math.ceil(items.length / columns) * height}px` }}
      onKeyDown={move}
    >
      {indexes.map((index) => {
        const item = items[index] as Item;
        return (
          <li
            key={item.id}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            data-active={index === active || undefined}
            style={{
              top: `${Math.floor(index / columns) * height}px`,
              gridColumn: `${(index % columns) + 1} / span 1`,
            }}
            onFocusIn={() => setSelected(index)}
          >
            {children(item, index)}
          </li>
        );
      })}
    </ol>
  );
}
