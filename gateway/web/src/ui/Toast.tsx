import { useEffect } from "preact/hooks";

import { useAction } from "./useAction";
import { text } from "../messages/text";
import { IconButton } from "./IconButton";
import { dismissNotice, notice } from "./notices";
import "./Toast.css";
import { useKeys } from "./useKeys";

const DISMISS_DELAY_MS = 5000;

/** The latest notice. A warning, or one that can be undone, stays until it is dismissed. */
export function Toast() {
  const shown = notice.value;
  const undo = shown?.undo;
  const { busy, run } = useAction();
  useKeys({ "mod+z": undo && (() => run(undo)) });

  useEffect(() => {
    if (!shown || shown.warning || undo) return;
    const timer = setTimeout(dismissNotice, DISMISS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <div aria-live="polite">
      {shown && (
        <div class="toast" data-warning={shown.warning}>
          <p>{shown.message}</p>
          {undo && (
            <button class="toast-undo" aria-disabled={busy} onClick={() => run(undo)}>
              {text.undo}
            </button>
          )}
          <IconButton icon="close" label={text.dismiss} onClick={dismissNotice} />
        </div>
      )}
    </div>
  );
}
