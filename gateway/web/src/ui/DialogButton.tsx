import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { Icon, type IconName } from "./Icon";

interface Props {
  label: string;
  icon?: IconName;
  variant?: "primary" | "small";
  children: (close: () => void) => ComponentChildren;
}

/** A button, and the dialog that it opens. */
export function DialogButton({ label, icon, variant, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={`button ${variant ?? ""}`} onClick={() => setOpen(true)}>
        {icon && <Icon name={icon} />}
        {label}
      </button>
      {open && children(() => setOpen(false))}
    </>
  );
}
