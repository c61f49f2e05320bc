import { call } from "../api/call";
import type { Document } from "../api/types";
import { getPollIntervalMs } from "../document/DocumentStatus";
import "../library/LibraryView.css";
import { DocumentGrid } from "../library/DocumentGrid";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { formatDate } from "../messages/formats";
import { useTitle } from "../navigation/useTitle";
import type { ViewProps } from "../shell/area";
import { StorageNotice } from "../storage/StorageNotice";
import { Section } from "../ui/Section";
import { text as conflicts } from "./conflictText";
import { Items } from "./Items";
import { isRunning, JobBadge, JobProgress, formatProgress, type Job } from "./jobs";
import { IMPORTS } from "./preview";
import { text } from "./text";

export default function JobView({ job: id, query }: ViewProps<"job">) {
  const load = useApiQuery({
    queryKey: ["import", id],
    queryFn: () => call("GetImport", { job: id }),
    getPollInterval: (job) => (isRunning(job) ? 1000 : undefined),
  });
  const { busy, run } = useAction();
  useTitle(load.data?.name);

  const button = (label: string, rpc: "RetryImport" | "CancelImport") => (
    <button
      class="button"
      aria-disabled={busy}
      onClick={() => run(() => call(rpc, { job: id }).then(load.refetch))}
    >
      {label}
    </button>
  );

  return (
    <QueryBoundary load={load}>
      {(job) => (
        <div class="view sections imports">
          <div class="section">
            <header>
              <div>
                <a class="link muted" href={IMPORTS}>
                  {text.title}
                </a>
                <h1 class="job-name">{job.name || text.erasedImport}</h1>
                <p class="muted" role="status">
                  <JobBadge job={job} /> {formatProgress(job)}
                </p>
              </div>
              {isRunning(job) && button(text.job.cancel, "CancelImport")}
              {job.state === "failed" && button(text.job.retry, "RetryImport")}
              {job.state === "cancelled" && button(text.job.resume, "RetryImport")}
            </header>
            <JobProgress job={job} />
            <StorageNotice isPending={isRunning(job)} />
            {job.error && <p class="error">{job.error}</p>}
            {job.conflict_count > 0 && <p>{conflicts.edits.kept(job.conflict_count)}</p>}
            {job.limited && <p>{text.job.limited}</p>}
            {isRunning(job) && Date.parse(job.resume_time) > Date.now() && (
              <p>{text.job.waits(formatDate(job.resume_time, "short"))}</p>
            )}
          </div>
          <ImportedDocuments job={job} />
          <Items job={job} state={query.get("state")} />
        </div>
      )}
    </QueryBoundary>
  );
}

/** How many of an import's documents are shown. */
const MAX_DOCUMENTS = 10;

function ImportedDocuments({ job }: { job: Job }) {
  const ids = job.documents.slice(0, MAX_DOCUMENTS);
  const load = useApiQuery<Document[]>({
    queryKey: ["import", job.id, "documents"],
    queryFn: async () => {
      const replies = await Promise.allSettled(
        ids.map((document) => call("GetDocument", { document })),
      );
      // One may have been deleted since.
      return replies.flatMap((reply) => (reply.status === "fulfilled" ? reply.value : []));
    },
    getPollInterval: (documents) => 2 * getPollIntervalMs(documents),
    refetchOn: `${ids.length} ${job.state}`,
  });
  if (!load.data?.length) return null;
  const title =
    job.documents.length > MAX_DOCUMENTS
      ? text.job.firstDocuments(MAX_DOCUMENTS)
      : text.job.documents;
  return (
    <Section title={title}>
      <DocumentGrid label={title} documents={load.data} />
    </Section>
  );
}
