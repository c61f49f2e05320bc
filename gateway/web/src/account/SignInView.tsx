import { useEffect } from "preact/hooks";

import { call } from "../api/call";
import { fetchCurrentAccount, isSignedIn } from "../api/currentAccount";
import { toApiError } from "../api/errors";
import type { Request } from "../api/types";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { redirect } from "../navigation/visits";
import type { ViewProps } from "../shell/area";
import { Form } from "../ui/Form";
import { showWarning } from "../ui/notices";
import { Spinner } from "../ui/Spinner";
import "./account.css";
import { returnUrl } from "./area";
import { UsernameField } from "./fields";
import { Providers } from "./Providers";
import { text } from "./text";

export default function SignInView({ query }: ViewProps) {
  const link = query.get("link");
  useTitle(text.signIn);
  useEffect(() => {
    if (link) void signInWithLink(link);
  }, [link]);

  if (link) return <Spinner />;
  return (
    <div class="account">
      <h1>{text.signIn}</h1>
      <Form
        submit={text.signIn}
        onSubmit={(field) => signIn({ username: field("username"), password: field("password") })}
      >
        <UsernameField />
        <label class="field">
          {text.password}
          <input name="password" type="password" autocomplete="current-password" required />
        </label>
      </Form>
      <Providers label={text.signInWith} />
      <p class="muted">{text.noPassword}</p>
    </div>
  );
}

async function signIn(credentials: Request<"SignIn">) {
  await call("SignIn", credentials);
  await fetchCurrentAccount();
  redirect(returnUrl);
}

async function signInWithLink(link: string) {
  // Removes the secret from the URL before the request, which may fail.
  history.replaceState(history.state, "", urls.signIn());
  try {
    await signIn({ link });
  } catch (error) {
    // A link works once, and people click it again to come back.
    redirect(isSignedIn() ? urls.library() : urls.signIn());
    if (!isSignedIn()) showWarning(toApiError(error).message);
  }
}
