import { call } from "../api/call";
import { currentAccount } from "../api/currentAccount";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { text as sharedText } from "../messages/text";
import { buildUrl } from "../navigation/urlPatterns";
import { navigate } from "../navigation/visits";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { DialogButton } from "../ui/DialogButton";
import { Row, Rows } from "../ui/Rows";
import { Section } from "../ui/Section";
import { text } from "./text";

const getMembersUrl = (museum: string) => buildUrl("#/administration/members", { museum });

export function Museums() {
  const load = useApiQuery({ queryKey: ["museums"], queryFn: () => call("ListMuseums") });
  const labels = text.museums;

  async function create(field: (name: string) => string) {
    navigate(getMembersUrl((await call("CreateMuseum", { name: field("name").trim() })).id));
  }

  const action = (
    <DialogButton label={labels.add} icon="plus" variant="primary">
      {(close) => (
        <FormDialog title={labels.add} submit={text.create} onSubmit={create} onClose={close}>
          <NameField />
        </FormDialog>
      )}
    </DialogButton>
  );

  return (
    <Section title={text.parts.museums} description={labels.description} action={action}>
      <QueryBoundary load={load}>
        {({ museums }) => (
          <Rows label={text.parts.museums}>
            {museums.map(({ id, name }) => (
              <Row
                key={id}
                name={name}
                details={[id === currentAccount.value?.museum && labels.yours]}
              >
                <a class="button small" href={getMembersUrl(id)}>
                  {text.parts.members}
                </a>
              </Row>
            ))}
          </Rows>
        )}
      </QueryBoundary>
    </Section>
  );
}

export function Rename({ museum, onChange }: { museum: Schemas["Museum"]; onChange: () => void }) {
  const rename = (field: (name: string) => string) =>
    call("UpdateMuseum", { museum: museum.id, name: field("name").trim() }).then(onChange);
  return (
    <DialogButton label={text.museums.rename} icon="pencil">
      {(close) => (
        <FormDialog
          title={text.museums.rename}
          submit={sharedText.save}
          onSubmit={rename}
          onClose={close}
        >
          <NameField name={museum.name} />
        </FormDialog>
      )}
    </DialogButton>
  );
}

function NameField({ name }: { name?: string }) {
  return (
    <Field label={text.name} hint={text.museums.nameHint}>
      <input name="name" defaultValue={name} maxLength={200} autocomplete="off" required />
    </Field>
  );
}
