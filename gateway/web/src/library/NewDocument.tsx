import { call } from "../api/call";
import type { Document } from "../api/types";
import { WritingField } from "../document/details";
import { text as documents } from "../document/text";
import { urls } from "../navigation/urls";
import { navigate } from "../navigation/visits";
import { Choices } from "../ui/Choices";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import type { FileSelection } from "../uploads/fileSelection";
import { FilePicker } from "../uploads/FilePicker";
import { enqueueFiles } from "../uploads/queue";
import { text } from "./text";

interface Props {
  draft: FileSelection;
  /** Called without `draft` to close the dialog. */
  onDraft: (draft?: FileSelection) => void;
}

export function NewDocument({ draft, onDraft }: Props) {
  const { files } = draft;

  async function create(field: (name: string) => string) {
    const { id } = await call("CreateDocument", {
      title: field("title").trim(),
      kind: field("kind") as Document["kind"],
      writing: field("writing") as Document["writing"],
    });
    enqueueFiles(id, files);
    navigate(urls.document(id));
  }

  return (
    <FormDialog
      title={text.newDocument}
      submit={text.create}
      onSubmit={create}
      onClose={() => onDraft()}
    >
      <Field label={documents.title}>
        <input
          name="title"
          defaultValue={getTitle(draft)}
          maxLength={1000}
          autocomplete="off"
          required
        />
      </Field>
      <div class="stack">
        <div class="row">
          <FilePicker label={text.chooseFiles} onPick={onDraft} />
          <FilePicker label={text.chooseFolder} directory onPick={onDraft} />
        </div>
        <small class="muted" role="status">
          {files.length ? text.filesToAdd(files.length) : text.formats}
        </small>
      </div>
      <Choices name="kind" legend={text.kind} options={text.kinds} />
      <WritingField />
    </FormDialog>
  );
}

/** The name of the directory, or of the single PDF or ZIP file. */
function getTitle({ directory: folder, files: [first, ...others] }: FileSelection): string {
  return folder || (first && !others.length ? first.name.replace(/\.\w+$/, "") : "");
}
