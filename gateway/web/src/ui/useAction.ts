import { useState } from "preact/hooks";

import { toApiError } from "../api/errors";
import { showWarning } from "./notices";

export interface Action {
  busy: boolean;
  run: (action: () => Promise<void>) => void;
}

/** Runs one mutation at a time, and passes the message of a failure to `onError`. */
export function useAction(onError: (errorMessage: string) => void = showWarning): Action {
  const [busy, setBusy] = useState(false);
  return {
    busy,
    run: (action) => {
      if (busy) return;
      setBusy(true);
      action()
        .catch((error: unknown) => onError(toApiError(error).message))
        .finally(() => setBusy(false));
    },
  };
}
