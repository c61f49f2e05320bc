import { signal, type Signal } from "@preact/signals";

/** A signal that is persisted in `localStorage` under `name`. */
export function createPreference<Choice extends string>(
  name: string,
  choices: readonly Choice[],
  defaultValue: Choice,
): Signal<Choice> {
  const selected = signal(
    choices.find((choice) => choice === localStorage.getItem(name)) ?? defaultValue,
  );
  selected.subscribe((choice) => {
    if (choice === defaultValue) localStorage.removeItem(name);
    else localStorage.setItem(name, choice);
  });
  return selected;
}

export const THEMES = ["system", "light", "dark"] as const;

export const theme = createPreference("theme", THEMES, "system");

theme.subscribe((choice) => (document.documentElement.dataset.theme = choice));
