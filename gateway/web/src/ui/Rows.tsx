import type { ComponentChildren } from "preact";

import "./Rows.css";

export function Rows({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <ul class="rows" aria-label={label}>
      {children}
    </ul>
  );
}

interface Props {
  name: ComponentChildren;
  badge?: ComponentChildren;
  /** Those that are empty are left out. */
  details?: (string | false | undefined)[];
  error?: string;
  /** What can be done with it. */
  children?: ComponentChildren;
}

export function Row({ name, badge, details = [], error, children }: Props) {
  return (
    <li>
      <div class="row-text">
        <p>
          <b dir="auto">{name}</b> {badge}
        </p>
        <small class="muted">{details.filter(Boolean).join(" · ")}</small>
        {error && <small class="error">{error}</small>}
      </div>
      {children && <div class="row">{children}</div>}
    </li>
  );
}

export type Tone = "good" | "bad" | "plain";

export function Badge({ tone, children }: { tone: Tone; children: string }) {
  return (
    <small class="badge" data-tone={tone}>
      {children}
    </small>
  );
}
