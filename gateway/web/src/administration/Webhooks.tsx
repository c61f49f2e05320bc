import { SecretDialog } from "../account/SecretDialog";
import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { formatDate } from "../messages/formats";
import { text as sharedText } from "../messages/text";
import { updateQuery } from "../navigation/visits";
import { Choices } from "../ui/Choices";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { showNotice, showWarning } from "../ui/notices";
import { DialogButton } from "../ui/DialogButton";
import { Badge, Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { Deliveries } from "./Deliveries";
import { text } from "./text";

type Webhook = Schemas["Webhook"];

export function Webhooks({ query }: { query: URLSearchParams }) {
  const load = useApiQuery({
    queryKey: ["webhooks"],
    queryFn: () => call("ListWebhooks"),
    getPollInterval: () => 5000,
  });
  const opened = load.data?.webhooks.find(({ id }) => id === query.get("deliveries"));
  const labels = text.webhooks;

  async function create(field: (name: string) => string) {
    const request = { url: field("url"), from_start: field("start") === "all" };
    const { secret } = await call("CreateWebhook", request);
    load.refetch();
    return secret;
  }

  const action = (
    <DialogButton label={labels.add} icon="plus" variant="primary">
      {(close) => (
        <SecretDialog
          title={labels.add}
          submit={text.create}
          issue={create}
          secret={labels.secret}
          onClose={close}
        >
          <UrlField />
          <Choices name="start" legend={labels.send} options={labels.starts} />
        </SecretDialog>
      )}
    </DialogButton>
  );

  return (
    <Section title={text.parts.webhooks} description={labels.description} action={action}>
      <QueryBoundary load={load}>
        {({ webhooks }) =>
          webhooks.length ? (
            <Rows label={text.parts.webhooks}>
              {webhooks.map((hook) => (
                <Hook key={hook.id} hook={hook} onChange={load.refetch} />
              ))}
            </Rows>
          ) : (
            <EmptyList>{labels.none}</EmptyList>
          )
        }
      </QueryBoundary>
      {opened && (
        <Deliveries hook={opened} onClose={() => updateQuery({ deliveries: undefined })} />
      )}
    </Section>
  );
}

function Hook({ hook, onChange }: { hook: Webhook; onChange: () => void }) {
  const { id: webhook, url, enabled, error, due_time } = hook;
  const { busy, run } = useAction();
  const labels = text.webhooks;
  const failing = enabled && Boolean(error);
  const update = (changes: Partial<Pick<Webhook, "url" | "enabled">>) =>
    call("UpdateWebhook", { webhook, ...changes }).then(onChange);

  async function test() {
    const delivery = await call("TestWebhook", { webhook });
    if (delivery.state === "delivered") showNotice(labels.accepted);
    else showWarning(delivery.error);
  }

  const button = (label: string, work: () => Promise<void>) => (
    <button class="button small" aria-disabled={busy} onClick={() => run(work)}>
      {label}
    </button>
  );
  const badge = failing ? (
    <Badge tone="bad">{labels.failing}</Badge>
  ) : (
    <Badge tone={enabled ? "good" : "plain"}>{enabled ? labels.on : labels.off}</Badge>
  );

  return (
    <Row
      name={url}
      badge={badge}
      details={[failing && labels.nextTry(formatDate(due_time, "short"))]}
      error={error}
    >
      {failing && button(sharedText.retry, () => update({ enabled }))}
      {button(labels.test, test)}
      <button
        class="button small"
        onClick={() => updateQuery({ deliveries: webhook }, { step: true })}
      >
        {labels.deliveries}
      </button>
      {button(enabled ? labels.pause : labels.resume, () => update({ enabled: !enabled }))}
      <DialogButton label={sharedText.edit} variant="small">
        {(close) => (
          <FormDialog
            title={labels.edit}
            submit={sharedText.save}
            onSubmit={(field) => update({ url: field("url") })}
            onClose={close}
          >
            <UrlField url={url} />
          </FormDialog>
        )}
      </DialogButton>
      <ConfirmButton
        label={sharedText.delete}
        question={labels.confirmDelete}
        consequence={labels.deleteDescription(url)}
        onConfirm={() => call("DeleteWebhook", { webhook }).then(onChange)}
      />
    </Row>
  );
}

function UrlField({ url }: { url?: string }) {
  return (
    <Field label={text.webhooks.url}>
      <input
        name="url"
        type="url"
        defaultValue={url}
        placeholder="https://"
        maxLength={2000}
        required
      />
    </Field>
  );
}
