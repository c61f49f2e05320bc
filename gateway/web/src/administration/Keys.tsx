import { SecretDialog } from "../account/SecretDialog";
import { call } from "../api/call";
import { ApiError } from "../api/errors";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { formatDate } from "../messages/formats";
import { Choices } from "../ui/Choices";
import { ConfirmButton } from "../ui/ConfirmButton";
import { Field } from "../ui/Field";
import { DialogButton } from "../ui/DialogButton";
import { Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { text } from "./text";

type Key = Schemas["Key"];

/** The operator's account id. It is not among the members of other museums. */
const OPERATOR = "admin";

export function Keys(props: { museum: Schemas["Museum"] }) {
  const { id: museum, name: museumName } = props.museum;
  const load = useApiQuery({
    queryKey: ["keys", museum],
    queryFn: async () => {
      const [{ keys }, { accounts }] = await Promise.all([
        call("ListKeys", { museum }),
        call("ListAccounts", { museum }),
      ]);
      const usernames = new Map(accounts.map(({ id, username }) => [id, username]));
      usernames.set(OPERATOR, OPERATOR);
      return keys.map((key) => ({ ...key, maker: usernames.get(key.maker) }));
    },
  });
  const labels = text.keys;

  async function create(field: (name: string) => string, fields: FormData) {
    const scopes = fields.getAll("scopes") as Key["scopes"];
    if (!scopes.length) throw new ApiError(labels.noScope, 400);
    const { secret } = await call("CreateKey", { museum, name: field("name").trim(), scopes });
    load.refetch();
    return secret;
  }

  const action = (
    <DialogButton label={labels.add} icon="plus" variant="primary">
      {(close) => (
        <SecretDialog
          title={labels.addFor(museumName)}
          submit={text.create}
          issue={create}
          secret={labels.secret}
          onClose={close}
        >
          <Field label={text.name} hint={labels.nameHint}>
            <input name="name" maxLength={200} autocomplete="off" required />
          </Field>
          <Choices name="scopes" legend={labels.may} options={labels.scopes} multiple />
        </SecretDialog>
      )}
    </DialogButton>
  );

  return (
    <Section title={text.parts.keys} description={labels.description} action={action}>
      <QueryBoundary load={load}>
        {(keys) =>
          keys.length ? (
            <Rows label={text.parts.keys}>
              {keys.map(({ id, name, scopes, maker, create_time, use_time }) => (
                <Row
                  key={id}
                  name={name}
                  details={[
                    scopes
                      .flatMap((item) => (item === "unspecified" ? [] : labels.scopes[item].name))
                      .join(", "),
                    labels.made(formatDate(create_time), maker ?? labels.formerMember),
                    use_time ? labels.used(formatDate(use_time, "short")) : labels.unused,
                  ]}
                >
                  <ConfirmButton
                    label={text.revoke}
                    question={labels.confirmRevoke(name)}
                    consequence={labels.revokeDescription}
                    onConfirm={() => call("RevokeKey", { key: id }).then(load.refetch)}
                  />
                </Row>
              ))}
            </Rows>
          ) : (
            <EmptyList>{labels.none}</EmptyList>
          )
        }
      </QueryBoundary>
      <p>
        <a class="link muted" href="/api/v1/docs" target="_blank">
          {labels.reference}
        </a>
      </p>
    </Section>
  );
}
