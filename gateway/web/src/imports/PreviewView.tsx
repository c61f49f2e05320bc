import { useRef } from "preact/hooks";

import { Forbidden } from "../account/Forbidden";
import { call } from "../api/call";
import { isCurator } from "../api/currentAccount";
import type { Schemas } from "../api/types";
import { formatByline } from "../document/details";
import { Report } from "../document/Reports";
import { text as documents } from "../document/text";
import { text as library } from "../library/text";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { text as sharedText } from "../messages/text";
import { useTitle } from "../navigation/useTitle";
import { updateQuery, redirect } from "../navigation/visits";
import type { ViewProps } from "../shell/area";
import { Badge, Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { Columns } from "./Columns";
import { EditConflicts, getRecordName, MatchConflicts } from "./Conflicts";
import { text as conflicts } from "./conflictText";
import "./imports.css";
import { PlanFields, parsePlan } from "./plans";
import { IMPORTS, getJobUrl } from "./preview";
import { text } from "./text";

type Preview = Schemas["ImportPreview"];

export default function PreviewView({ query }: ViewProps) {
  useTitle(text.preview.title);
  return isCurator() ? <DryRun query={query} /> : <Forbidden />;
}

function DryRun({ query }: { query: URLSearchParams }) {
  const plan = parsePlan(query);
  const { url, file, kind, writing, columns, document, on_match_conflict } = plan;
  const read = { url, file, kind, writing, columns, document, on_match_conflict };
  const load = useApiQuery({
    queryKey: ["preview", read],
    queryFn: () => call("PreviewImport", read),
    // A preview downloads the catalogue from its host.
    refetchOnWindowFocus: false,
  });
  // The last preview stays while a column is being changed, and if that is refused.
  const last = useRef(load.data);
  last.current = load.data ?? last.current;
  const { busy, run } = useAction();
  const labels = text.preview;
  const { record_count = 0, failing_count = 0, link_count = 0 } = load.data ?? {};
  const ready = record_count > failing_count || link_count > 0;

  async function start() {
    redirect(getJobUrl((await call("CreateImport", plan)).id));
  }

  return (
    <div class="view sections imports">
      <header class="view-head">
        <div>
          <h1>{labels.title}</h1>
          <p class="muted">{url ?? query.get("name")}</p>
        </div>
        <div class="row">
          <a class="button" href={IMPORTS}>
            {sharedText.cancel}
          </a>
          <button
            class="button primary"
            disabled={!ready}
            aria-disabled={busy}
            onClick={() => run(start)}
          >
            {labels.start}
          </button>
        </div>
      </header>
      <QueryBoundary load={{ ...load, data: last.current }}>
        {(preview) => (
          <>
            <p class="outcome" role="status" aria-busy={!load.data && !load.error}>
              {outcome(preview)}
            </p>
            <MatchConflicts records={preview.conflicting_records} plan={plan} />
            <EditConflicts records={preview.conflicting_records} plan={plan} />
            {preview.headings.length > 0 && <Columns preview={preview} plan={plan} />}
            <form
              onSubmit={(event) => event.preventDefault()}
              onChange={({ target }) => {
                const { name, value } = target as HTMLInputElement;
                updateQuery({ [name]: value });
              }}
            >
              <PlanFields plan={plan} />
            </form>
            <Report
              title={labels.problems}
              errors={preview.problems.map((problem) => ["", problem])}
            />
            <Records preview={preview} />
          </>
        )}
      </QueryBoundary>
    </div>
  );
}

function outcome(preview: Preview): string {
  const { record_count, known_count, failing_count, link_count, conflict_count } = preview;
  const labels = text.preview;
  const fresh = record_count - known_count - failing_count;
  return [
    fresh > 0 && labels.fresh(fresh),
    known_count && labels.known(known_count),
    conflict_count && conflicts.edits.count(conflict_count),
    failing_count && labels.failing(failing_count),
    link_count && labels.links(link_count),
    labels.unchanged,
  ]
    .filter(Boolean)
    .join(" ");
}

function Records({ preview: { records, record_count, link_count } }: { preview: Preview }) {
  const labels = text.preview;

  function badge({ error, deleted, document }: Schemas["CatalogueRecord"]) {
    if (error) return <Badge tone="bad">{labels.effects.failing}</Badge>;
    if (deleted) return <Badge tone="bad">{labels.effects.deleted}</Badge>;
    return (
      <Badge tone={document ? "plain" : "good"}>
        {labels.effects[document ? "known" : "fresh"]}
      </Badge>
    );
  }

  if (!records.length) return link_count ? null : <EmptyList>{labels.empty}</EmptyList>;
  return (
    <Section title={record_count > records.length ? labels.first(records.length) : labels.records}>
      <Rows label={labels.records}>
        {records.map((record, index) => (
          <Row
            key={index}
            name={getRecordName(record)}
            badge={badge(record)}
            details={[
              formatByline(record.details),
              !(record.document || record.error || record.deleted) &&
                record.kind !== "unspecified" &&
                library.kinds[record.kind].name,
              record.images.length > 0 && documents.progress.pages(record.images.length),
              record.note,
            ]}
            error={record.match_conflict ? undefined : record.error}
          />
        ))}
      </Rows>
    </Section>
  );
}
