import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";

import { Icon, type IconName } from "./Icon";
import "./Menu.css";

interface Props {
  icon?: IconName;
  label: string;
  children: ComponentChildren;
}

/** A button that drops down links and `MenuItem`s. */
export function Menu({ icon = "more", label, children }: Props) {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);

  function index(button: Element) {
    const { top, right, bottom } = button.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const above = top > clientHeight * 0.6;
    Object.assign(menu.current?.style ?? {}, {
      top: above ? "auto" : `${bottom + 4}px`,
      bottom: above ? `${clientHeight - top + 4}px` : "auto",
      right: `clamp(0.5rem, ${clientWidth - right}px, 100vw - var(--width) - 0.5rem)`,
    });
  }

  return (
    <>
      <button
        type="button"
        class="icon-button"
        aria-label={label}
        title={label}
        popovertarget={id}
        onClick={({ currentTarget }) => index(currentTarget)}
      >
        <Icon name={icon} />
      </button>
      <div
        ref={menu}
        id={id}
        class="menu"
        popover="auto"
        onClickCapture={({ target }) => {
          if ((target as Element).closest("a, .menu-item")) menu.current?.hidePopover();
        }}
      >
        {children}
      </div>
    </>
  );
}

interface ItemProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function MenuItem({ icon, label, ...button }: ItemProps) {
  return (
    <button type="button" class="menu-item" {...button}>
      <Icon name={icon} />
      {label}
    </button>
  );
}
