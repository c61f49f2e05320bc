import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { formatDate } from "../messages/formats";
import { text as sharedText } from "../messages/text";
import { navigate } from "../navigation/visits";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { DialogButton } from "../ui/DialogButton";
import { Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { isRunning, JobBadge } from "./jobs";
import { PlanFields, parsePlan } from "./plans";
import { getJobUrl } from "./preview";
import { text } from "./text";

const FORMATS = ["oai_dc", "lido", "mets", "mods"];
const HOURS = [24, 168, 720, 0];

export function Sources() {
  const load = useApiQuery({ queryKey: ["sources"], queryFn: () => call("ListSources") });
  const labels = text.sources;
  const action = (
    <DialogButton label={labels.add} icon="plus" variant="primary">
      {(close) => <NewSource onClose={close} />}
    </DialogButton>
  );
  return (
    <Section title={labels.title} description={labels.description} action={action}>
      <QueryBoundary load={load}>
        {({ sources }) =>
          sources.length ? (
            <Rows label={labels.title}>
              {sources.map((source) => (
                <Source key={source.id} source={source} onChange={load.refetch} />
              ))}
            </Rows>
          ) : (
            <EmptyList>{labels.none}</EmptyList>
          )
        }
      </QueryBoundary>
    </Section>
  );
}

function Source({
  source,
  onChange,
}: {
  source: Schemas["CatalogueSource"];
  onChange: () => void;
}) {
  const { id, plan, job, every_hours, next_time } = source;
  const { busy, run } = useAction();
  const latest = useApiQuery({
    queryKey: ["import", job],
    queryFn: () => call("GetImport", { job }),
    getPollInterval: (now) => (isRunning(now) ? 2000 : undefined),
  }).data;
  const labels = text.sources;

  async function harvest() {
    navigate(getJobUrl((await call("HarvestSource", { source: id })).id));
  }

  return (
    <Row
      name={plan.url}
      badge={latest && <JobBadge job={latest} />}
      details={[
        plan.metadata_prefix,
        plan.set,
        labels.every(every_hours),
        every_hours > 0 && labels.next(formatDate(next_time, "short")),
      ]}
      error={latest?.error}
    >
      <a class="button small" href={getJobUrl(job)}>
        {labels.latest}
      </a>
      <button class="button small" aria-disabled={busy} onClick={() => run(harvest)}>
        {labels.harvest}
      </button>
      <ConfirmButton
        label={sharedText.delete}
        question={labels.confirmDelete}
        consequence={labels.deleteDescription}
        onConfirm={() => call("DeleteSource", { source: id }).then(onChange)}
      />
    </Row>
  );
}

function NewSource({ onClose }: { onClose: () => void }) {
  const labels = text.sources;

  async function create(field: (name: string) => string, fields: FormData) {
    const request = { plan: parsePlan(fields), every_hours: Number(field("hours")) };
    navigate(getJobUrl((await call("CreateSource", request)).job));
  }

  return (
    <FormDialog
      title={labels.add}
      shape="wide"
      submit={labels.submit}
      onSubmit={create}
      onClose={onClose}
    >
      <Field label={labels.url} hint={labels.urlHint}>
        <input name="url" type="url" placeholder="https://" maxLength={2000} required />
      </Field>
      <div class="field-pairs">
        <Field label={labels.format} hint={labels.formatHint}>
          <input name="metadata_prefix" list="metadata-prefixes" autocomplete="off" />
        </Field>
        <Field label={labels.set} hint={labels.setHint}>
          <input name="set" autocomplete="off" />
        </Field>
        <Field label={labels.when}>
          <select name="hours">
            {HOURS.map((hours) => (
              <option key={hours} value={hours}>
                {labels.every(hours)}
              </option>
            ))}
          </select>
        </Field>
      </div>
      <PlanFields plan={{}} />
      <datalist id="metadata-prefixes">
        {FORMATS.map((format) => (
          <option key={format} value={format} />
        ))}
      </datalist>
    </FormDialog>
  );
}
