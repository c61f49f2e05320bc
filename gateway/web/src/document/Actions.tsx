import { useState } from "preact/hooks";

import { call } from "../api/call";
import { canEdit } from "../api/currentAccount";
import type { Document } from "../api/types";
import { reviewNext } from "../editor/review";
import { Export } from "../exports/Export";
import { text as exports } from "../exports/text";
import { ImportAnnotations } from "../imports/ImportAnnotations";
import { text as imports } from "../imports/text";
import { clearCache } from "../api/queryClient";
import { useAction } from "../ui/useAction";
import { text as sharedText } from "../messages/text";
import { KIOSK } from "../navigation/kiosk";
import { urls } from "../navigation/urls";
import { navigate, redirect } from "../navigation/visits";
import type { DocumentAction } from "../shell/area";
import { getSlotEntries } from "../shell/areas";
import { FormDialog } from "../ui/FormDialog";
import { Menu, MenuItem } from "../ui/Menu";
import { showNotice } from "../ui/notices";
import { FilePicker } from "../uploads/FilePicker";
import { enqueueFiles } from "../uploads/queue";
import { EditDocument } from "./EditDocument";
import { ImportCommentaries } from "./ImportCommentaries";
import { text } from "./text";

const ORDER = "M8 19V5M4.5 8.5 8 5l3.5 3.5M16 5v14m-3.5-3.5L16 19l3.5-3.5";

const DIALOGS: DocumentAction[] = [
  { icon: "pencil", label: () => text.edit.title, isVisible: canEdit, Component: EditDocument },
  {
    icon: "upload",
    label: () => text.commentaries.title,
    isVisible: canEdit,
    Component: ImportCommentaries,
  },
  {
    icon: "upload",
    label: () => imports.annotations.title,
    isVisible: canEdit,
    Component: ImportAnnotations,
  },
  { icon: "download", label: () => exports.title, isVisible: () => !KIOSK, Component: Export },
  ...getSlotEntries("documentActions"),
  { icon: "bin", label: () => text.delete, isVisible: canEdit, Component: Delete },
];

export function Actions({ document, onChange }: { document: Document; onChange: () => void }) {
  const { id, published, kind, progress } = document;
  const [open, setOpen] = useState<DocumentAction>();
  const { busy, run } = useAction();
  const dialogs = DIALOGS.filter(({ isVisible: shown }) => shown(document));
  const editable = canEdit(document);
  if (!dialogs.length) return null;

  async function publish() {
    await call("UpdateDocument", { document: id, published: !published });
    onChange();
    showNotice(published ? text.nowPrivate : text.nowPublished);
  }

  return (
    <div class="row">
      {editable && (
        <>
          {kind === "book" && progress.ready + progress.pending > 0 && (
            <button
              class="button"
              title={text.reviewDescription}
              onClick={() => run(() => reviewNext(id))}
            >
              {text.review}
            </button>
          )}
          <button class="button" aria-disabled={busy} onClick={() => run(publish)}>
            {published ? text.withdraw : text.publish}
          </button>
          <FilePicker
            label={text.addFiles}
            primary
            onPick={({ files }) => enqueueFiles(id, files)}
          />
        </>
      )}
      <Menu label={text.more}>
        {editable && (
          <MenuItem
            icon={ORDER}
            label={text.arrange.title}
            onClick={() => navigate(urls.document(id, { show: "arrange" }))}
          />
        )}
        {editable && (
          <MenuItem
            icon="undo"
            label={text.removed.title}
            onClick={() => navigate(urls.document(id, { show: "removed" }))}
          />
        )}
        {dialogs.map((dialog, index) => (
          <MenuItem
            key={index}
            icon={dialog.icon}
            label={dialog.label()}
            onClick={() => setOpen(dialog)}
          />
        ))}
      </Menu>
      {open && (
        <open.Component
          document={document}
          onChange={onChange}
          onClose={() => setOpen(undefined)}
        />
      )}
    </div>
  );
}

function Delete({ document: { id, title }, onClose }: { document: Document; onClose: () => void }) {
  async function remove() {
    await call("DeleteDocument", { document: id });
    clearCache();
    redirect(urls.library());
    showNotice(text.deleted(title), async () => {
      await call("RestoreDocument", { document: id });
      navigate(urls.document(id));
    });
  }

  return (
    <FormDialog
      title={text.confirmDelete(title)}
      submit={sharedText.delete}
      onSubmit={remove}
      onClose={onClose}
    >
      <p>{text.deleteDescription}</p>
    </FormDialog>
  );
}
