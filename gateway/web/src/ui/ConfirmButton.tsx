import { FormDialog } from "./FormDialog";
import { DialogButton } from "./DialogButton";

interface Props {
  label: string;
  question: string;
  consequence: string;
  onConfirm: () => Promise<void>;
}

/** A small button for what cannot be undone, which asks first. */
export function ConfirmButton({ label, question, consequence, onConfirm }: Props) {
  return (
    <DialogButton label={label} variant="small">
      {(close) => (
        <FormDialog title={question} submit={label} onSubmit={onConfirm} onClose={close}>
          <p>{consequence}</p>
        </FormDialog>
      )}
    </DialogButton>
  );
}
