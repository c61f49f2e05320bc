import { text as accounts } from "../account/text";
import { call } from "../api/call";
import type { Account } from "../api/types";
import { formatDate } from "../messages/formats";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { DialogButton } from "../ui/DialogButton";
import { Row, Rows } from "../ui/Rows";
import { Section } from "../ui/Section";
import { text } from "./text";

interface Props {
  members: Account[];
  onChange: () => void;
}

export function WithdrawnMembers({ members, onChange }: Props) {
  const labels = text.withdrawn;
  const reinstateAccount = (account: string, username: string) =>
    call("ReinstateAccount", { account, username }).then(onChange);

  if (!members.length) return null;
  return (
    <Section title={labels.title} description={labels.description}>
      <Rows label={labels.title}>
        {members.map(({ id, username, role, withdraw_time, single_sign_on }) => (
          <Row
            key={id}
            name={username}
            details={[
              accounts.roles[role],
              withdraw_time && labels.since(formatDate(withdraw_time)),
            ]}
          >
            <DialogButton label={labels.reinstate} variant="small">
              {(close) => (
                <FormDialog
                  title={labels.confirmReinstate(username)}
                  submit={labels.reinstate}
                  onSubmit={(field) => reinstateAccount(id, field("username"))}
                  onClose={close}
                >
                  <p>
                    {labels.reinstateDescription} {!single_sign_on && text.members.needsLink}
                  </p>
                  <Field label={accounts.username}>
                    <input name="username" defaultValue={username} maxLength={200} required />
                  </Field>
                </FormDialog>
              )}
            </DialogButton>
          </Row>
        ))}
      </Rows>
    </Section>
  );
}
