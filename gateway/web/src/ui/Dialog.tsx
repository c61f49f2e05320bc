import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

import { text } from "../messages/text";
import "./Dialog.css";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  /** A drawer slides in at the side, and closes on a tap beside it. */
  shape?: "wide" | "drawer";
  /** Asked before Escape or the close button closes the dialog. */
  confirmClose?: () => boolean;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, shape, confirmClose = () => true, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();

  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    // A dialog that is removed rather than closed does not hand the focus back.
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }, []);

  return (
    <dialog
      ref={dialog}
      class="dialog"
      data-shape={shape}
      aria-labelledby={heading}
      onCancel={(event) => {
        if (event.target === dialog.current && !confirmClose()) event.preventDefault();
      }}
      onClose={onClose}
      onClick={({ target }) => {
        if (shape === "drawer" && target === dialog.current) onClose();
      }}
    >
      <div>
        <h2 id={heading}>{title}</h2>
        {children}
        <IconButton icon="close" label={text.close} onClick={() => confirmClose() && onClose()} />
      </div>
    </dialog>
  );
}
