import type { ComponentChildren } from "preact";

import "./Section.css";

interface Props {
  title: string;
  description?: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}

/** A part of a view of settings, with what it is for and the action that adds to it. */
export function Section({ title, description, action, children }: Props) {
  return (
    <section class="section">
      <header>
        <div>
          <h2>{title}</h2>
          {description && <p class="muted">{description}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

/** Shown instead of an empty list. */
export function EmptyList({ children }: { children: string }) {
  return <p class="empty-list muted">{children}</p>;
}
