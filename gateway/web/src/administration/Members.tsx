import { SecretDialog } from "../account/SecretDialog";
import { text as accounts } from "../account/text";
import { call } from "../api/call";
import { fetchCurrentAccount, currentAccount } from "../api/currentAccount";
import type { Account, Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { text as sharedText } from "../messages/text";
import { Choices } from "../ui/Choices";
import { ConfirmButton } from "../ui/ConfirmButton";
import { FormDialog } from "../ui/FormDialog";
import { DialogButton } from "../ui/DialogButton";
import { Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { Invitations } from "./Invitations";
import { Rename } from "./Museums";
import { ProviderList } from "./ProviderList";
import { text } from "./text";
import { WithdrawnMembers } from "./WithdrawnMembers";

interface Props {
  museum: Schemas["Museum"];
  onRename: () => void;
}

export function Members({ museum, onRename }: Props) {
  const load = useApiQuery({
    queryKey: ["members", museum.id],
    queryFn: async () => {
      const [current, withdrawn] = await Promise.all([
        call("ListAccounts", { museum: museum.id }),
        call("ListWithdrawnAccounts", { museum: museum.id }),
      ]);
      return { members: current.accounts, withdrawn: withdrawn.accounts };
    },
  });
  return (
    <QueryBoundary load={load}>
      {({ members, withdrawn }) => (
        <>
          <Section
            title={museum.name}
            description={text.members.count(members.length)}
            action={<Rename museum={museum} onChange={onRename} />}
          >
            {members.length ? (
              <Rows label={text.parts.members}>
                {members.map((member) => (
                  <Member key={member.id} member={member} onChange={load.refetch} />
                ))}
              </Rows>
            ) : (
              <EmptyList>{text.members.none}</EmptyList>
            )}
          </Section>
          <Invitations museum={museum} first={!members.length} />
          <WithdrawnMembers members={withdrawn} onChange={load.refetch} />
          <ProviderList />
        </>
      )}
    </QueryBoundary>
  );
}

function Member({ member, onChange }: { member: Account; onChange: () => void }) {
  const { id: account, username, role, single_sign_on } = member;
  const labels = text.members;
  const isMe = account === currentAccount.value?.id;
  const facts = [accounts.roles[role], single_sign_on && text.providers.title, isMe && labels.you];

  async function change(request: Promise<unknown>) {
    await request;
    if (isMe) await fetchCurrentAccount();
    onChange();
  }

  if (role === "operator") return <Row name={username} details={facts} />;
  return (
    <Row name={username} details={facts}>
      <DialogButton label={labels.changeRole} variant="small">
        {(close) => (
          <FormDialog
            title={username}
            submit={sharedText.save}
            onSubmit={(field) =>
              change(call("UpdateAccount", { account, role: field("role") as Account["role"] }))
            }
            onClose={close}
          >
            <Choices name="role" legend={text.role} options={text.roles} chosen={role} />
          </FormDialog>
        )}
      </DialogButton>
      {single_sign_on && !isMe && (
        <ConfirmButton
          label={labels.disconnect}
          question={labels.confirmDisconnect(username)}
          consequence={`${labels.disconnectDescription} ${labels.needsLink}`}
          onConfirm={() => change(call("DisconnectIdentity", { account }))}
        />
      )}
      {!single_sign_on && (
        <DialogButton label={labels.lostPassword} variant="small">
          {(close) => (
            <SecretDialog
              title={labels.lostPassword}
              submit={accounts.makeLink}
              issue={async () => (await call("CreateRecoveryLink", { account })).url}
              secret={{ name: accounts.link, use: labels.sendLink(username) }}
              onClose={close}
            >
              <p>{labels.recovery(username)}</p>
            </SecretDialog>
          )}
        </DialogButton>
      )}
      <ConfirmButton
        label={labels.withdraw}
        question={labels.confirmWithdraw(username)}
        consequence={labels.withdrawDescription}
        onConfirm={() => change(call("WithdrawAccount", { account }))}
      />
    </Row>
  );
}
