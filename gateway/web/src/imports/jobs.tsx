import type { Schemas } from "../api/types";
import { formatDate } from "../messages/formats";
import { Badge, Row } from "../ui/Rows";
import "./imports.css";
import { getJobUrl } from "./preview";
import { text } from "./text";

export type Job = Schemas["ImportJob"];

const TONES = {
  unspecified: "plain",
  running: "plain",
  cancelled: "plain",
  done: "good",
  failed: "bad",
} as const;

export function isRunning({ state }: Job): boolean {
  return state === "running";
}

export function JobBadge({ job: { state } }: { job: Job }) {
  return <Badge tone={TONES[state]}>{text.states[state]}</Badge>;
}

function total({ waiting, done, failed, skipped }: Schemas["ItemCounts"]): number {
  return waiting + done + failed + skipped;
}

/** A text summary of the job's progress. */
export function formatProgress({ records, pages }: Job): string {
  const failed = records.failed + pages.failed;
  return [
    total(records) && text.records(records.done, total(records)),
    total(pages) && text.pages(pages.done, total(pages)),
    failed && text.failed(failed),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function JobProgress({ job }: { job: Job }) {
  const all = total(job.records) + total(job.pages);
  const done = all - job.records.waiting - job.pages.waiting;
  return isRunning(job) ? (
    <progress aria-label={text.progress} max={all || 1} value={done} />
  ) : null;
}

export function JobRow({ job }: { job: Job }) {
  return (
    <Row
      name={<a href={getJobUrl(job.id)}>{job.name || text.erasedImport}</a>}
      badge={<JobBadge job={job} />}
      details={[formatDate(job.create_time, "short"), formatProgress(job)]}
      error={job.error}
    >
      {isRunning(job) && (
        <div class="job-progress">
          <JobProgress job={job} />
        </div>
      )}
    </Row>
  );
}
