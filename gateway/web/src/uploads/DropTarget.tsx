import { useEffect, useState } from "preact/hooks";

import { toApiError } from "../api/errors";
import { showWarning } from "../ui/notices";
import { readDrop, type FileSelection } from "./fileSelection";
import "./DropTarget.css";

interface Props {
  label: string;
  onDrop: (dropped: FileSelection) => void;
}

/** Makes the whole window take files. */
export function DropTarget({ label, onDrop }: Props) {
  const [over, setOver] = useState(false);

  useEffect(() => {
    function follow(event: DragEvent) {
      const transfer = event.dataTransfer;
      if (!transfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover" || event.relatedTarget !== null);
      if (event.type !== "drop") return;
      readDrop(transfer).then(onDrop, (error: unknown) => showWarning(toApiError(error).message));
    }

    const abortController = new AbortController();
    const options = { signal: abortController.signal };
    addEventListener("dragover", follow, options);
    addEventListener("dragleave", follow, options);
    addEventListener("drop", follow, options);
    // Browsers offer a dragged thumbnail as a file, and it must not become a page.
    addEventListener("dragstart", (event) => event.preventDefault(), options);
    return () => abortController.abort();
  }, [onDrop]);

  return over ? <div class="drop-target">{label}</div> : null;
}
