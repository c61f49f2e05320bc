import "./Form.css";

interface Props {
  name: string;
  legend: string;
  /** By their values. */
  options: Record<string, { name: string; description: string }>;
  /** The first, if left out. */
  chosen?: string;
  /** Lets several be ticked. */
  multiple?: boolean;
}

/** A form's options, each with what it means. */
export function Choices({
  name,
  legend,
  options,
  chosen = Object.keys(options)[0],
  multiple,
}: Props) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      {Object.entries(options).map(([value, option]) => (
        <label key={value} class="choice">
          {multiple ? (
            <input type="checkbox" name={name} value={value} defaultChecked={value === chosen} />
          ) : (
            <input type="radio" name={name} value={value} defaultChecked={value === chosen} />
          )}
          {option.name}
          <small class="muted">{option.description}</small>
        </label>
      ))}
    </fieldset>
  );
}
