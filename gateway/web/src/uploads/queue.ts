import { signal } from "@preact/signals";

import { toApiError, ApiError } from "../api/errors";
import { call } from "../api/call";
import { text } from "../storage/text";

export interface UploadFailure {
  file: File;
  message: string;
}

/** The progress of the uploads to one document. */
export interface Upload {
  total: number;
  done: number;
  /** How many of them the document already had. */
  known: number;
  /** The names of the files that are no scans. */
  skipped: string[];
  failures: UploadFailure[];
}

const EMPTY_UPLOAD: Upload = { total: 0, done: 0, known: 0, skipped: [], failures: [] };
const INSUFFICIENT_STORAGE = 507;
const FIRST_RETRY_MS = 2000;
const MAX_RETRY_MS = 60_000;
const byName = new Intl.Collator(undefined, { numeric: true });

/** Keyed by document id. It is global, so that uploads continue during navigation. */
export const uploads = signal<Record<string, Upload | undefined>>({});

/** Whether the queue is waiting for the server to have disk space. */
export const isUploadPaused = signal(false);

let queue = Promise.resolve();
/** Shared by the files queued since the last `stopSending`. */
let cancellation = new AbortController();

export function isSending(upload: Upload | undefined): boolean {
  return upload !== undefined && upload.done < upload.total;
}

export function enqueueFiles(document: string, files: File[]): void {
  update(document, (last) => {
    const batch = isSending(last) ? last : EMPTY_UPLOAD;
    return { ...batch, total: batch.total + files.length };
  });
  const stopped = cancellation.signal;
  for (const file of files.toSorted((a, b) => byName.compare(a.name, b.name))) {
    queue = queue.then(() => send(document, file, stopped));
  }
}

export function clearFailures(document: string): void {
  update(document, () => ({ failures: [] }));
}

/** Marks the files of a paused queue as failed, so that they can be sent again. */
export function stopSending(): void {
  cancellation.abort();
  cancellation = new AbortController();
}

async function send(document: string, file: File, stopped: AbortSignal) {
  try {
    const { added, pages, passed_over } = await addPages(document, file, stopped);
    update(document, ({ known, skipped: passedOver }) => ({
      known: known + Number(!added && pages.length > 0),
      skipped: [...passedOver, ...passed_over],
    }));
  } catch (error) {
    // The server begins with the file's name, which the report sets apart.
    const errorMessage = toApiError(error).message.replace(`${file.name}: `, "");
    const refusal = { file, message: errorMessage };
    update(document, ({ failures: refusals }) => ({ failures: [...refusals, refusal] }));
  }
  update(document, ({ done }) => ({ done: done + 1 }));
}

/** Retries while the server has no space for `file`. */
async function addPages(document: string, file: File, stopped: AbortSignal) {
  try {
    // A file may not fit although the disk is not full, so the retries back off.
    for (let delay = FIRST_RETRY_MS; !stopped.aborted; delay = Math.min(delay * 2, MAX_RETRY_MS)) {
      try {
        return await call("AddPages", { document, file });
      } catch (error) {
        if (toApiError(error).status !== INSUFFICIENT_STORAGE) throw error;
      }
      isUploadPaused.value = true;
      await waitForSpace(delay, stopped);
    }
    throw new ApiError(text.notSent, INSUFFICIENT_STORAGE);
  } finally {
    isUploadPaused.value = false;
  }
}

async function waitForSpace(minimumMs: number, stopped: AbortSignal) {
  await sleep(minimumMs, stopped);
  while (!stopped.aborted && (await isStorageFull())) await sleep(FIRST_RETRY_MS, stopped);
}

function isStorageFull(): Promise<boolean> {
  return call("GetStatus").then(
    ({ storage_shortage }) => storage_shortage !== "",
    // The database may be down until there is space again.
    (error: unknown) => !toApiError(error).isClientError,
  );
}

function sleep(ms: number, stopped: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => {
    setTimeout(resolve, stopped.aborted ? 0 : ms);
    stopped.onabort = resolve;
  });
}

function update(document: string, change: (last: Upload) => Partial<Upload>) {
  const last = uploads.value[document] ?? EMPTY_UPLOAD;
  uploads.value = { ...uploads.value, [document]: { ...last, ...change(last) } };
}

addEventListener("beforeunload", (event) => {
  if (Object.values(uploads.value).some(isSending)) event.preventDefault();
});
