import "./Switch.css";

type Option = { name: string; current: boolean } & ({ address: string } | { onPick: () => void });

/** A segmented control: links for options with an `address`, and buttons for the others. */
export function Switch({ label, options }: { label: string; options: Option[] }) {
  return (
    <div class="switch" role="group" aria-label={label}>
      {options.map(({ name, current, ...action }, index) =>
        "address" in action ? (
          <a key={index} href={action.address} aria-current={current}>
            {name}
          </a>
        ) : (
          <button key={index} type="button" aria-pressed={current} onClick={action.onPick}>
            {name}
          </button>
        ),
      )}
    </div>
  );
}
