import { useId, useState } from "preact/hooks";

import { call } from "../api/call";
import { useAction } from "../ui/useAction";

interface Props {
  label: string;
  value: string;
  onInput: (value: string) => void;
}

/** A field for a tag's name, which offers those that the museum has. */
export function TagInput({ label, value, onInput }: Props) {
  const [known, setKnown] = useState<string[]>([]);
  const { run } = useAction();
  const list = useId();

  async function listKnown() {
    setKnown((await call("ListTags", { unused: true })).tags.map(({ name }) => name));
  }

  return (
    <>
      <input
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
        onFocus={() => run(listKnown)}
        list={list}
        maxLength={200}
        autocomplete="off"
        autocapitalize="none"
        required
      />
      <datalist id={list}>
        {known.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
