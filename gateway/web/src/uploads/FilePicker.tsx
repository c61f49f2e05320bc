import { useRef } from "preact/hooks";

import { Icon } from "../ui/Icon";
import type { FileSelection } from "./fileSelection";

interface Props {
  label: string;
  primary?: boolean;
  /** Selects a directory rather than files. */
  directory?: boolean;
  /** Asks for one file only. */
  single?: boolean;
  onPick: (selection: FileSelection) => void;
}

export function FilePicker({ label, primary, directory, single, onPick }: Props) {
  const input = useRef<HTMLInputElement>(null);

  function openFileChooser() {
    if (!input.current) return;
    input.current.webkitdirectory = Boolean(directory);
    input.current.click();
  }

  function pick(selected: File[]) {
    const files = selected.filter((file) => !file.webkitRelativePath.includes("/."));
    onPick({ directory: files[0]?.webkitRelativePath.split("/")[0] ?? "", files });
  }

  return (
    <>
      <button type="button" class={primary ? "button primary" : "button"} onClick={openFileChooser}>
        {primary && <Icon name="plus" />}
        {label}
      </button>
      <input
        ref={input}
        type="file"
        multiple={!single}
        hidden
        onChange={({ currentTarget }) => {
          pick([...(currentTarget.files ?? [])]);
          // Otherwise choosing the same files again would raise no event.
          currentTarget.value = "";
        }}
      />
    </>
  );
}
