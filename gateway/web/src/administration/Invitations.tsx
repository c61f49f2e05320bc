import { SecretDialog } from "../account/SecretDialog";
import { text as accounts } from "../account/text";
import { call } from "../api/call";
import type { Account, Schemas } from "../api/types";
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

/** The `first` member of a museum is its administrator. */
export function Invitations(props: { museum: Schemas["Museum"]; first: boolean }) {
  const { id: museum, name: museumName } = props.museum;
  const load = useApiQuery({
    queryKey: ["invitations", museum],
    queryFn: () => call("ListInvitations", { museum }),
  });
  const labels = text.invitations;

  async function invite(field: (name: string) => string) {
    const role = field("role") as Account["role"];
    const { url } = await call("CreateInvitation", { museum, role, note: field("note").trim() });
    load.refetch();
    return url;
  }

  const action = (
    <DialogButton label={labels.invite} icon="plus" variant="primary">
      {(close) => (
        <SecretDialog
          title={labels.inviteTo(museumName)}
          submit={accounts.makeLink}
          issue={invite}
          secret={labels.secret}
          onClose={close}
        >
          <Field label={labels.note} hint={labels.noteHint}>
            <input name="note" maxLength={200} autocomplete="off" />
          </Field>
          <Choices
            name="role"
            legend={text.role}
            options={text.roles}
            chosen={props.first ? "administrator" : "curator"}
          />
        </SecretDialog>
      )}
    </DialogButton>
  );

  return (
    <Section title={labels.title} description={labels.description} action={action}>
      <QueryBoundary load={load}>
        {({ invitations }) =>
          invitations.length ? (
            <Rows label={labels.title}>
              {invitations.map(({ id, note, role, expire_time }) => (
                <Row
                  key={id}
                  name={note || labels.unnamed}
                  details={[accounts.roles[role], labels.until(formatDate(expire_time))]}
                >
                  <ConfirmButton
                    label={text.revoke}
                    question={labels.confirmRevoke}
                    consequence={labels.revokeDescription}
                    onConfirm={() =>
                      call("RevokeInvitation", { invitation: id }).then(load.refetch)
                    }
                  />
                </Row>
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
