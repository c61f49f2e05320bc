import { signal } from "@preact/signals";
import type { ComponentType } from "preact";

import { text } from "../messages/text";
import { EmptyState } from "../ui/EmptyState";
import { Spinner } from "../ui/Spinner";

export type Module<Props> = Promise<{ default: ComponentType<Props> }>;

/** A module's default component, fetched when it is first shown. `quiet` shows no spinner. */
export function lazy<Props extends object>(
  load: () => Module<Props>,
  { quiet = false } = {},
): ComponentType<Props> {
  const loaded = signal<ComponentType<Props>>();
  return function Lazy(props: Props) {
    const Component = loaded.value;
    if (Component) return <Component {...props} />;
    load().then(
      (module) => (loaded.value = module.default),
      () => (loaded.value = Missing),
    );
    return quiet ? null : <Spinner />;
  };
}

/** Browsers do not retry a failed module import, and an upgrade removes the old modules. */
function Missing() {
  return (
    <EmptyState title={text.problems.title} detail={text.problems.unreachable} alert>
      <button class="button" onClick={() => location.reload()}>
        {text.problems.reload}
      </button>
    </EmptyState>
  );
}
