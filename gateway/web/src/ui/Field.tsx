import type { ComponentChildren } from "preact";

import "./Form.css";

interface Props {
  label: string;
  hint?: string;
  /** An input, a select or a textarea. */
  children: ComponentChildren;
}

export function Field({ label, hint, children }: Props) {
  return (
    <label class="field">
      {label}
      {children}
      {hint && <small class="muted">{hint}</small>}
    </label>
  );
}

/** The options of a select, from the names of its values. */
export function Options({ names, chosen }: { names: Record<string, string>; chosen?: string }) {
  return Object.entries(names).map(([value, name]) => (
    <option
      key={value}
      value={value}
      selected={chosen === undefined ? undefined : value === chosen}
    >
      {name}
    </option>
  ));
}
