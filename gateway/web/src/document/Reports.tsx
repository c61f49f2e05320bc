import type { ComponentChildren } from "preact";

import { call } from "../api/call";
import type { Page } from "../api/types";
import { useAction } from "../ui/useAction";
import { text as sharedText } from "../messages/text";
import { StorageNotice } from "../storage/StorageNotice";
import { clearFailures, isSending, enqueueFiles, uploads } from "../uploads/queue";
import { removePages } from "./pageRemoval";
import "./Reports.css";
import { text } from "./text";

interface Props {
  document: string;
  pages: Page[];
  onChange: () => void;
}

/** The upload progress, and the files and pages that failed. */
export function Reports({ document, pages, onChange }: Props) {
  const { busy, run } = useAction();
  const batch = uploads.value[document];
  const refusals = batch?.failures ?? [];
  const failed = pages.filter(({ state }) => state === "failed");

  function resend() {
    clearFailures(document);
    enqueueFiles(
      document,
      refusals.map(({ file }) => file),
    );
  }

  const retryFailed = () =>
    run(async () => {
      for (const { id } of failed) await call("RetryPage", { page: id });
      onChange();
    });

  const button = (label: string, onClick: () => void) => (
    <button class="button small" aria-disabled={busy} onClick={onClick}>
      {label}
    </button>
  );

  return (
    <div class="reports" aria-live="polite">
      {batch && isSending(batch) && (
        <p class="muted">{text.sending(batch.done + 1, batch.total)}</p>
      )}
      <StorageNotice
        isSending={isSending(batch)}
        isPending={pages.some(({ state }) => state === "pending")}
      />
      {batch && batch.known > 0 && <p class="muted">{text.known(batch.known)}</p>}
      {batch && batch.skipped.length > 0 && (
        <p class="muted" title={batch.skipped.join("\n")}>
          {text.skipped(batch.skipped.length)}
        </p>
      )}
      <Report
        title={text.refused(refusals.length)}
        errors={refusals.map(({ file, message: cause }) => [file.name, cause])}
      >
        {button(sharedText.retry, resend)}
        {button(sharedText.dismiss, () => clearFailures(document))}
      </Report>
      <Report
        title={text.failed(failed.length)}
        errors={failed.map((page) => [page.file_name, page.error])}
      >
        {button(sharedText.retry, retryFailed)}
        {button(text.arrange.remove, () => run(() => removePages(failed)))}
        <small class="muted">{text.replaceFailed}</small>
      </Report>
    </div>
  );
}

interface ReportProps {
  title: string;
  errors: [name: string, cause: string][];
  children?: ComponentChildren;
}

export function Report({ title, errors, children }: ReportProps) {
  if (!errors.length) return null;
  return (
    <section class="report" aria-label={title}>
      <h2>{title}</h2>
      <ul tabIndex={0}>
        {errors.map(([name, errorMessage], index) => (
          <li key={index}>
            {name && <b>{name}</b>} {errorMessage}
          </li>
        ))}
      </ul>
      {children && <div class="row">{children}</div>}
    </section>
  );
}
