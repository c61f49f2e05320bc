import { useEffect, useRef } from "preact/hooks";

/** By `event.key` in lower case, after any of `mod+` (Control or Command), `alt+` and `shift+`. */
export type Keys = Record<string, ((event: KeyboardEvent) => void) | false | undefined>;

const listeners = new Set<{ current: Keys }>();

/**
 * Shortcuts for the whole window, which rest while one types or a dialog is open. Where two
 * components want a key, the one that appeared later gets it.
 */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    listeners.add(latest);
    return () => void listeners.delete(latest);
  }, []);
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || isForField(event)) return;
  if (document.querySelector(":modal, :popover-open")) return;
  const act = [...listeners].map(({ current }) => current[getName(event)]).findLast(Boolean);
  if (!act) return;
  event.preventDefault();
  act(event);
});

function isForField({ target, key }: KeyboardEvent): boolean {
  const field = target as Element;
  if (field.matches("[type=range]")) return /^(Arrow|Page|Home|End)/.test(key);
  return field.matches("input:not([type=checkbox]), select, textarea");
}

function getName({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // Whether a sign takes Shift depends on the keyboard's layout.
  const shifted = shiftKey && /^[a-z]/i.test(key);
  const modifiers = [(ctrlKey || metaKey) && "mod", altKey && "alt", shifted && "shift"];
  return [...modifiers.filter(Boolean), key.toLowerCase()].join("+");
}
