import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery, usePagedQuery } from "../api/useApiQuery";
import { formatDate } from "../messages/formats";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { Disks } from "../storage/Disks";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import { Badge, Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { text } from "./text";

type Work = Schemas["ParkedWork"];

export function Health() {
  const status = useApiQuery({
    queryKey: ["status"],
    queryFn: () => call("GetStatus"),
    getPollInterval: () => 3000,
  });
  const labels = text.health;
  const down = status.data?.services.filter(({ ready }) => !ready).length;
  const jobs: Partial<Record<string, string>> = labels.jobs;
  return (
    <>
      <Section
        title={labels.services}
        description={down === undefined ? undefined : labels.down(down)}
      >
        <QueryBoundary load={status}>
          {({ services }) => (
            <ul class="services" aria-label={labels.services}>
              {services.map(({ name, ready }) => (
                <li key={name}>
                  <h3>{name}</h3>
                  <Badge tone={ready ? "good" : "bad"}>
                    {ready ? labels.ready : labels.notReady}
                  </Badge>
                  <small class="muted">{jobs[name]}</small>
                </li>
              ))}
            </ul>
          )}
        </QueryBoundary>
      </Section>
      {status.data && <Disks status={status.data} />}
      <ParkedWorkList />
    </>
  );
}

function ParkedWorkList() {
  const load = usePagedQuery({
    queryKey: ["parked"],
    queryFn: async (page_token) => {
      const { work, next_page_token } = await call("ListParkedWork", { page_token });
      return { items: work, next: next_page_token };
    },
    getPollInterval: () => 3000,
  });
  const { busy, run } = useAction();
  const labels = text.health;
  const waiting = load.data?.filter(({ retrying }) => !retrying) ?? [];

  const retry = (selected: Work[]) => () =>
    run(async () => {
      for (const { id } of selected) await call("RetryParkedWork", { work: id });
      load.refetch();
    });

  const row = (work: Work) => (
    <Row
      key={work.id}
      name={work.consumer}
      badge={work.retrying && <Badge tone="plain">{labels.retrying}</Badge>}
      details={[formatDate(work.create_time, "short")]}
      error={work.error}
    >
      {work.page && (
        <a class="button small" href={urls.page(work.page)}>
          {labels.openPage}
        </a>
      )}
      <button class="button small" aria-disabled={busy || work.retrying} onClick={retry([work])}>
        {sharedText.retry}
      </button>
    </Row>
  );
  const action = waiting.length > 1 && (
    <button class="button" aria-disabled={busy} onClick={retry(waiting)}>
      {labels.retryAll(waiting.length)}
    </button>
  );

  return (
    <Section title={labels.parked} description={labels.parkedDescription} action={action}>
      <QueryBoundary load={load}>
        {(items) =>
          items.length ? (
            <Rows label={labels.parked}>{items.map(row)}</Rows>
          ) : (
            <EmptyList>{labels.noneParked}</EmptyList>
          )
        }
      </QueryBoundary>
      <LoadMoreButton onMore={load.loadMore} />
    </Section>
  );
}
