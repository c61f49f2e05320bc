import type { ComponentChildren, ComponentProps } from "preact";
import { useState } from "preact/hooks";

import { Dialog } from "../ui/Dialog";
import { focus } from "../ui/focus";
import { Form } from "../ui/Form";
import { CopyField } from "./CopyField";
import { text } from "./text";

interface Props {
  title: string;
  submit: string;
  issue: (...fields: Parameters<ComponentProps<typeof Form>["onSubmit"]>) => Promise<string>;
  /** The label of the secret, and the instructions for using it. */
  secret: { name: string; use: string };
  onClose: () => void;
  children: ComponentChildren;
}

/** A form dialog that then shows the link or secret returned by `issue`, only once. */
export function SecretDialog({ title, submit, issue, secret, onClose, children }: Props) {
  const [issued, setIssued] = useState("");
  return (
    <Dialog title={title} onClose={onClose}>
      {issued ? (
        <div class="form">
          <p ref={focus} tabIndex={-1} class="issued">
            {secret.use} {text.shownOnce}
          </p>
          <CopyField label={secret.name} value={issued} />
          <div class="row">
            <button class="button primary" onClick={onClose}>
              {text.done}
            </button>
          </div>
        </div>
      ) : (
        <Form
          submit={submit}
          onSubmit={(...fields) => issue(...fields).then(setIssued)}
          onCancel={onClose}
        >
          {children}
        </Form>
      )}
    </Dialog>
  );
}
