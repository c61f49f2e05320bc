import { isSignedIn, currentAccount } from "../api/currentAccount";
import { text } from "../messages/text";
import { urls } from "../navigation/urls";
import { visit } from "../navigation/visits";
import { defineView, type Area } from "../shell/area";

/** The URL to return to after signing in, so that shared links keep working. */
export let returnUrl = urls.library();

visit.subscribe(({ path }) => {
  if (!["/sign-in", "/join", "/account"].includes(path))
    returnUrl = location.hash || urls.library();
});

export default {
  views: [
    defineView("/sign-in", () => import("./SignInView"), "never"),
    defineView("/join", () => import("./JoinView"), "never"),
    defineView("/account", () => import("./AccountView"), "never"),
  ],
  navigation: [
    {
      address: urls.signIn(),
      label: () => text.signIn,
      order: 200,
      isVisible: () => !isSignedIn(),
    },
    {
      address: "#/account",
      label: () => currentAccount.value?.username ?? "",
      order: 200,
      isVisible: isSignedIn,
    },
  ],
} satisfies Area;
