import { call } from "../api/call";
import { fetchCurrentAccount, isSignedIn, currentAccount } from "../api/currentAccount";
import type { Account } from "../api/types";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { redirect } from "../navigation/visits";
import type { ViewProps } from "../shell/area";
import { clearDrafts } from "../ui/drafts";
import { Form } from "../ui/Form";
import { showNotice } from "../ui/notices";
import { DialogButton } from "../ui/DialogButton";
import "./account.css";
import { NewPasswordField } from "./fields";
import { SecretDialog } from "./SecretDialog";
import { Providers } from "./Providers";
import SignInView from "./SignInView";
import { text } from "./text";

export default function AccountView(props: ViewProps) {
  return currentAccount.value && isSignedIn() ? (
    <AccountSettings account={currentAccount.value} />
  ) : (
    <SignInView {...props} />
  );
}

function AccountSettings({ account }: { account: Account }) {
  useTitle(text.title);
  const museum = useApiQuery({
    queryKey: ["museum", account.museum],
    queryFn: () => call("GetMuseum", { museum: account.museum }),
  }).data;
  const { busy, run } = useAction();
  return (
    <div class="account">
      <header>
        <h1>{text.title}</h1>
        <p class="muted">
          {[account.username, text.roles[account.role], museum?.name].filter(Boolean).join(" · ")}
        </p>
      </header>
      <Form submit={text.setPassword} onSubmit={(field) => setPassword(field("password"))}>
        {/* Password managers file the new password under this name. */}
        <input autocomplete="username" value={account.username} readOnly hidden />
        <NewPasswordField hint={text.passwordRule} />
      </Form>
      <footer>
        <DialogButton label={text.otherDevice.title}>
          {(close) => (
            <SecretDialog
              title={text.otherDevice.title}
              submit={text.makeLink}
              issue={async () => (await call("CreateSignInLink")).url}
              secret={{ name: text.link, use: text.otherDevice.use }}
              onClose={close}
            >
              <p>{text.otherDevice.description}</p>
            </SecretDialog>
          )}
        </DialogButton>
        <Providers
          label={account.single_sign_on ? text.signInWith : text.connect}
          hint={account.role === "operator" ? undefined : text.dependsOnProvider}
        />
      </footer>
      <footer>
        <p class="muted">{text.beforeSigningOut}</p>
        <button class="button" aria-disabled={busy} onClick={() => run(signOut)}>
          {text.signOut}
        </button>
      </footer>
    </div>
  );
}

async function setPassword(password: string) {
  await call("SetPassword", { password });
  showNotice(text.passwordSet);
}

async function signOut() {
  await call("SignOut");
  clearDrafts();
  await fetchCurrentAccount();
  redirect(urls.library());
}
