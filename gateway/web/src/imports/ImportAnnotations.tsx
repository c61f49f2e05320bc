import { call } from "../api/call";
import { toApiError } from "../api/errors";
import { FilesDialog, type FileErrors } from "../document/FilesDialog";
import { announceChanges } from "../pictures/changes";
import { text } from "./text";

interface Props {
  /** If omitted, the files may refer to any page of the museum. */
  document?: { id: string };
  onChange?: () => void;
  onClose: () => void;
}

export function ImportAnnotations({ document, onChange, onClose }: Props) {
  const labels = text.annotations;

  const importFile = (file: File) =>
    document
      ? call("ImportDocumentAnnotations", { document: document.id, file })
      : call("ImportAnnotations", { file });

  async function send(files: File[]): Promise<FileErrors> {
    const reports = [];
    const errors: FileErrors = [];
    for (const file of files) {
      try {
        reports.push(...(await importFile(file)).files);
      } catch (error) {
        errors.push(["", toApiError(error).message]);
      }
    }
    const sum = { regions: 0, tags: 0 };
    for (const { file_name, problems, passed_over, drawn, reshaped, tags } of reports) {
      for (const problem of problems) errors.push([file_name, problem]);
      if (passed_over) errors.push([file_name, labels.unmatchedPages(passed_over)]);
      sum.regions += drawn + reshaped;
      sum.tags += tags;
    }
    if (reports.length) {
      announceChanges(
        reports.flatMap(({ changes }) => changes),
        labels.done(sum.regions, sum.tags),
      );
    }
    onChange?.();
    return errors;
  }

  return <FilesDialog labels={labels} send={send} onClose={onClose} />;
}
