import { Icon, type IconName } from "../ui/Icon";

export const ICONS = {
  split: "M9 5H4v14h5m6-14h5v14h-5M12 3v18",
  merge: "M3 12h6.5M7 9l3 3-3 3m14-3h-6.5M17 9l-3 3 3 3M8 4h8M8 20h8",
  object: "M4 4h16v16H4zm5 5h6v6H9z",
} as const;

interface Props {
  icon: IconName;
  label: string;
  pressed?: boolean;
  /** The button is disabled if this is omitted. */
  onClick?: () => void;
}

export function Action({ icon, label, pressed, onClick }: Props) {
  return (
    <button class="button small" aria-disabled={!onClick} aria-pressed={pressed} onClick={onClick}>
      <Icon name={icon} />
      {label}
    </button>
  );
}
