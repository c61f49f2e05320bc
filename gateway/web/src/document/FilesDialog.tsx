import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Report } from "./Reports";
import { text } from "./text";

/** Pairs of a file name, which may be empty, and an error message. */
export type FileErrors = [string, string][];

interface Props {
  labels: { title: string; hint: string };
  send: (files: File[], fields: FormData) => Promise<FileErrors>;
  onClose: () => void;
  /** Further fields of the form. */
  children?: ComponentChildren;
}

/** A dialog that imports files, and stays open to list anything that was skipped. */
export function FilesDialog({ labels, send, onClose, children }: Props) {
  const [errors, setFaults] = useState<FileErrors>([]);

  async function submit(fields: FormData) {
    const newErrors = await send(fields.getAll("files") as File[], fields);
    setFaults(newErrors);
    if (!newErrors.length) onClose();
  }

  return (
    <Dialog title={labels.title} onClose={onClose}>
      <Form submit={text.files.submit} onSubmit={(_, fields) => submit(fields)} onCancel={onClose}>
        <Field label={text.files.label} hint={labels.hint}>
          <input name="files" type="file" multiple required />
        </Field>
        {children}
        <div aria-live="polite">
          <Report title={text.files.skipped} errors={errors} />
        </div>
      </Form>
    </Dialog>
  );
}
