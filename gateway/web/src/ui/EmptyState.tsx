import type { ComponentChildren } from "preact";

import "./EmptyState.css";
import { Icon } from "./Icon";

interface Props {
  title: string;
  detail?: string;
  alert?: boolean;
  children?: ComponentChildren;
}

/** Explains why a view is empty, and offers the next action. */
export function EmptyState({ title, detail, alert, children }: Props) {
  return (
    <div class="empty-state" role={alert ? "alert" : undefined}>
      <Icon name={alert ? "warning" : "book"} />
      <h2>{title}</h2>
      {detail && <p class="muted">{detail}</p>}
      <div class="row">{children}</div>
    </div>
  );
}
