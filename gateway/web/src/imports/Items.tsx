import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { usePagedQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { updateQuery } from "../navigation/visits";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import { Badge, Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { Switch } from "../ui/Switch";
import { describeConflict } from "./conflictText";
import type { Job } from "./jobs";
import { text } from "./text";

const STATES = ["unspecified", "waiting", "done", "failed", "skipped"] as const;
const TONES = {
  unspecified: "plain",
  waiting: "plain",
  skipped: "plain",
  done: "good",
  failed: "bad",
} as const;

/** The state of each page and record of an import. */
export function Items({ job, ...props }: { job: Job; state: string | null }) {
  const state = STATES.find((known) => known === props.state);
  const load = usePagedQuery({
    queryKey: ["import", job.id, "items", state ?? ""],
    queryFn: async (page_token) => {
      const reply = await call("ListImportItems", { job: job.id, state, page_token });
      return { items: reply.items, next: reply.next_page_token };
    },
    refetchOn: JSON.stringify(job),
  });
  const labels = text.items;
  const filters = STATES.map((name) => ({
    name: labels.states[name],
    current: name === (state ?? "unspecified"),
    onPick: () => updateQuery({ state: name === "unspecified" ? undefined : name }),
  }));
  return (
    <Section title={labels.title} action={<Switch label={labels.show} options={filters} />}>
      <QueryBoundary load={load}>
        {(items) =>
          items.length ? (
            <Rows label={labels.title}>{items.map(row)}</Rows>
          ) : (
            <EmptyList>{labels.none}</EmptyList>
          )
        }
      </QueryBoundary>
      <LoadMoreButton onMore={load.loadMore} />
    </Section>
  );
}

function row(item: Schemas["ImportItem"]) {
  const { id, kind, state, label, url, note, page, document, conflicts, erased } = item;
  const labels = text.items;
  const name = label || url || labels.kinds[kind];
  const address = !erased && (page ? urls.page(page) : document && urls.document(document));
  return (
    <Row
      key={id}
      name={address ? <a href={address}>{name}</a> : name}
      badge={<Badge tone={TONES[state]}>{labels.states[state]}</Badge>}
      details={[
        labels.kinds[kind],
        erased && labels.erased,
        state !== "failed" && note,
        conflicts.map(describeConflict).join(" "),
      ]}
      error={state === "failed" ? note : undefined}
    />
  );
}
