import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { useAction } from "./useAction";
import { text } from "../messages/text";
import "./Form.css";

interface Props {
  submit: string;
  onSubmit: (field: (name: string) => string, fields: FormData) => Promise<void>;
  onCancel?: () => void;
  children: ComponentChildren;
}

export function Form({ submit, onSubmit, onCancel, children }: Props) {
  const [errorMessage, setErrorMessage] = useState("");
  const { busy, run } = useAction(setErrorMessage);
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const fields = new FormData(form);
        setErrorMessage("");
        run(async () => {
          await onSubmit((name) => (fields.get(name) as string | null) ?? "", fields);
          form.reset();
        });
      }}
    >
      {children}
      {errorMessage && (
        <p class="error" role="alert">
          {errorMessage}
        </p>
      )}
      <div class="row">
        <button class="button primary" aria-disabled={busy}>
          {submit}
        </button>
        {onCancel && (
          <button type="button" class="button" onClick={onCancel}>
            {text.cancel}
          </button>
        )}
      </div>
    </form>
  );
}
