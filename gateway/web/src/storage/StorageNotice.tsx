import { call } from "../api/call";
import "../document/Reports.css";
import { useApiQuery } from "../api/useApiQuery";
import { isUploadPaused, stopSending } from "../uploads/queue";
import { text } from "./text";

const POLL_MS = 4000;

interface Props {
  isSending?: boolean;
  /** Whether the server has unfinished work for this view. */
  isPending: boolean;
}

/** Explains an upload or an import that is waiting for disk space. */
export function StorageNotice({ isSending, isPending }: Props) {
  if (isSending && isUploadPaused.value) return <ShortageReport canStopSending />;
  return isPending ? <PendingWorkNotice /> : null;
}

function PendingWorkNotice() {
  const status = useApiQuery({
    queryKey: ["status"],
    queryFn: () => call("GetStatus"),
    getPollInterval: () => POLL_MS,
  });
  return status.data?.storage_shortage ? <ShortageReport /> : null;
}

export function ShortageReport({ canStopSending }: { canStopSending?: boolean }) {
  return (
    <section class="report" aria-label={text.shortage}>
      <h2>{text.shortage}</h2>
      <p>
        {canStopSending ? text.uploadPaused : text.workPaused} {text.remedy}
      </p>
      {canStopSending && (
        <div class="row">
          <button class="button small" onClick={stopSending}>
            {text.stopSending}
          </button>
        </div>
      )}
    </section>
  );
}
