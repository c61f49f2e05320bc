import { call } from "../api/call";
import { fetchCurrentAccount, isSignedIn, currentAccount } from "../api/currentAccount";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { redirect } from "../navigation/visits";
import type { ViewProps } from "../shell/area";
import { EmptyState } from "../ui/EmptyState";
import { Form } from "../ui/Form";
import "./account.css";
import { NewPasswordField, UsernameField } from "./fields";
import { Providers } from "./Providers";
import { text } from "./text";

export default function JoinView({ query }: ViewProps) {
  const invitation = query.get("invitation") ?? "";
  useTitle(text.join.title);

  async function join(field: (name: string) => string) {
    await call("Join", { invitation, username: field("username"), password: field("password") });
    await fetchCurrentAccount();
    redirect(urls.library());
  }

  if (!invitation)
    return <EmptyState title={text.join.incomplete} detail={text.join.askAgain} alert />;
  return (
    <div class="account">
      <header>
        <h1>{text.join.title}</h1>
        <p class="muted">
          {isSignedIn()
            ? text.join.instead(currentAccount.value?.username ?? "")
            : text.join.description}
        </p>
      </header>
      <Form submit={text.join.submit} onSubmit={join}>
        <UsernameField />
        <NewPasswordField hint={text.join.passwordRule} />
      </Form>
      <Providers label={text.join.with} invitation={invitation} />
    </div>
  );
}
