import { call } from "../api/call";
import { toApiError } from "../api/errors";
import { announceChanges } from "../pictures/changes";
import { FilesDialog, type FileErrors } from "./FilesDialog";
import { text } from "./text";

interface Props {
  document: { id: string };
  onClose: () => void;
}

export function ImportCommentaries({ document, onClose }: Props) {
  const labels = text.commentaries;

  async function send(files: File[], fields: FormData): Promise<FileErrors> {
    const replace = fields.has("replace");
    const replies = [];
    for (const file of files) {
      replies.push(
        await call("ImportCommentaries", { document: document.id, file, replace }).catch(
          (error: unknown) => ({ changes: [], pages: [], problems: [toApiError(error).message] }),
        ),
      );
    }
    const changes = replies.flatMap((reply) => reply.changes);
    announceChanges(changes, labels.done(replies.flatMap(({ pages }) => pages).length));
    return replies.flatMap((reply) => reply.problems).map((problem) => ["", problem]);
  }

  return (
    <FilesDialog labels={labels} send={send} onClose={onClose}>
      <label class="row">
        <input type="checkbox" name="replace" />
        {labels.replace}
      </label>
    </FilesDialog>
  );
}
