import { isSignedIn } from "../api/currentAccount";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { EmptyState } from "../ui/EmptyState";
import { text } from "./text";

/** Shown instead of a view that requires a higher role. */
export function Forbidden() {
  return isSignedIn() ? (
    <EmptyState title={text.forbidden} detail={text.askAdministrator}>
      <a class="button" href={urls.library()}>
        {sharedText.problems.toLibrary}
      </a>
    </EmptyState>
  ) : (
    <EmptyState title={text.membersOnly}>
      <a class="button primary" href={urls.signIn()}>
        {text.signIn}
      </a>
    </EmptyState>
  );
}
