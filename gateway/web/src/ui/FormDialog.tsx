import type { ComponentProps } from "preact";

import { text } from "../messages/text";
import { Dialog } from "./Dialog";
import { Form } from "./Form";

type Props = ComponentProps<typeof Dialog> & Omit<ComponentProps<typeof Form>, "onCancel">;

const TEXT_FIELDS = "dialog[open] :is(textarea, input:not([type]), input[type=text])";

/** Asks for some fields, or only for a yes, and closes once `onSubmit` has succeeded. */
export function FormDialog({ submit, onSubmit, children, ...dialog }: Props) {
  function confirmClose() {
    const fields = document.querySelectorAll<HTMLTextAreaElement | HTMLInputElement>(TEXT_FIELDS);
    const isEdited = [...fields].some((field) => field.value !== field.defaultValue);
    return !isEdited || confirm(text.discardEdits);
  }

  return (
    <Dialog {...dialog} confirmClose={confirmClose}>
      <Form
        submit={submit}
        onSubmit={(...fields) => onSubmit(...fields).then(dialog.onClose)}
        onCancel={dialog.onClose}
      >
        {children}
      </Form>
    </Dialog>
  );
}
